#include "tracer/cpu/shadow_memory.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_SHIFT = 2, SLAB_BYTES = 1 << 20 };
// Past this much global memory, stores to different bytes of a word can hide a race from each
// other.
#define MAX_BYTEWISE_BYTES MIB(4)

static size_t cell_count(const Storage *storage) {
    return (storage->size >> storage->cell_shift) + 1;
}

void race_cells_open(LaunchState *run, Storage *storage, Space space) {
    bool is_shared = space == SPACE_SHARED;
    bool is_bytewise = run->plan->stores_bytes &&
                       (is_shared || run->bytewise_bytes + storage->size <= MAX_BYTEWISE_BYTES);
    run->bytewise_bytes += is_bytewise && !is_shared ? storage->size : 0;
    storage->cell_shift = is_bytewise ? 0 : WORD_SHIFT;
    if (is_shared)
        storage->cells = alloc_zeroed(cell_count(storage), sizeof(ShadowCell));
    else
        storage->pages =
            alloc_zeroed(cell_count(storage) / LINE_CELLS / PAGE_LINES + 1, sizeof(ShadowLine *));
    storage->listed = run->stamped.count;
    *LIST_ADD(run->stamped) = storage;
}

void race_cells_close(LaunchState *run, Storage *storage) {
    if (!storage->pages && !storage->cells)
        return;
    free((void *)storage->pages);
    free(storage->cells);
    storage->pages = NULL;
    storage->cells = NULL;
    Storage *last = run->stamped.items[--run->stamped.count];
    last->listed = storage->listed;
    run->stamped.items[last->listed] = last;
}

void race_cells_close_all(LaunchState *run) {
    while (run->stamped.count > 0)
        race_cells_close(run, run->stamped.items[0]);
    free((void *)run->stamped.items);
}

void race_cells_free(Cpu *cpu) {
    for (size_t i = 0; i < cpu->slabs.count; i++)
        free(cpu->slabs.items[i]);
    free((void *)cpu->slabs.items);
}

// Every launch uses the same slabs again from their start.
static void *take(LaunchState *run, size_t size) {
    Cpu *cpu = run->cpu;
    if (run->slab_bytes % SLAB_BYTES + size > SLAB_BYTES)
        run->slab_bytes += SLAB_BYTES - run->slab_bytes % SLAB_BYTES;
    size_t slab = run->slab_bytes / SLAB_BYTES, offset = run->slab_bytes % SLAB_BYTES;
    if (slab == cpu->slabs.count)
        *LIST_ADD(cpu->slabs) = alloc_resize(NULL, SLAB_BYTES, 1);
    run->slab_bytes += size;
    return cpu->slabs.items[slab] + offset;
}

// A small storage takes only what it needs, as a kernel may allocate very many.
ShadowLine *race_cells_add_page(LaunchState *run, const Storage *storage) {
    size_t lines = cell_count(storage) / LINE_CELLS + 1;
    size_t size = (lines < PAGE_LINES ? lines : PAGE_LINES) * sizeof(ShadowLine);
    return memset(take(run, size), 0, size);
}

void race_cells_expand(LaunchState *run, const Storage *storage, ShadowLine *line) {
    size_t count = cell_count(storage) < LINE_CELLS ? cell_count(storage) : LINE_CELLS;
    ShadowCell first = line->first;
    line->cells = take(run, count * sizeof(ShadowCell));
    for (size_t i = 0; i < count; i++) {
        uint64_t threads = (uint64_t)(i >> line->spread) << run->stamps.thread_shift;
        line->cells[i] = (ShadowCell){first.store ? first.store + threads : 0,
                                      {first.others[0] ? first.others[0] + threads : 0,
                                       first.others[1] ? first.others[1] + threads : 0}};
    }
}
