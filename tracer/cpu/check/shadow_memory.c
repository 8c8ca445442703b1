#include "tracer/cpu/check/shadow_memory.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"
#include "tracer/cpu/check/checkers.h"
#include "tracer/platform/pages.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SHIFT = 2, SLAB_BYTES = 8 << 20 };

static size_t cell_count(const ShadowMemory *shadow) {
    return (shadow->storage->size >> shadow->cell_shift) + 1;
}

ShadowMemory shadow_of_shared(Storage *storage, bool is_bytewise) {
    ShadowMemory shadow = {.cell_shift = is_bytewise ? 0 : WORD_SHIFT, .storage = storage};
    shadow.cells = alloc_zeroed(cell_count(&shadow), sizeof(ShadowCell));
    return shadow;
}

void shadow_clear_shared(ShadowMemory *shadow) {
    memset(shadow->cells, 0, cell_count(shadow) * sizeof(ShadowCell));
}

void shadow_open(ShadowPool *pool, Storage *storage, bool is_bytewise) {
    assert(!storage->checker_state[CHECKER_RACES]);
    is_bytewise &= pool->bytewise_bytes + storage->size <= LIMIT_BYTEWISE_RACE_BYTES;
    pool->bytewise_bytes += is_bytewise ? storage->size : 0;
    ShadowMemory *shadow = alloc_zeroed(1, sizeof *shadow);
    *shadow = (ShadowMemory){.cell_shift = is_bytewise ? 0 : WORD_SHIFT,
                             .storage = storage,
                             .pool_index = pool->shadows.count};
    shadow->pages =
        alloc_zeroed(cell_count(shadow) / LINE_CELLS / PAGE_LINES + 1, sizeof(ShadowLine *));
    *LIST_ADD(pool->shadows) = shadow;
    storage->checker_state[CHECKER_RACES] = shadow;
}

void shadow_close(ShadowPool *pool, Storage *storage) {
    ShadowMemory *shadow = storage->checker_state[CHECKER_RACES];
    assert(pool->shadows.items[shadow->pool_index] == shadow);
    ShadowMemory *last = pool->shadows.items[--pool->shadows.count];
    last->pool_index = shadow->pool_index;
    pool->shadows.items[last->pool_index] = last;
    storage->checker_state[CHECKER_RACES] = NULL;
    free((void *)shadow->pages);
    free(shadow);
}

void shadow_pool_reset(ShadowPool *pool) {
    for (size_t i = pool->shadows.count; i-- > 0;)
        shadow_close(pool, pool->shadows.items[i]->storage);
    pool->used_bytes = pool->bytewise_bytes = 0;
}

void shadow_pool_free(ShadowPool *pool) {
    assert(pool->shadows.count == 0);
    for (size_t i = 0; i < pool->slabs.count; i++)
        free(pool->slabs.items[i]);
    free((void *)pool->slabs.items);
    free(pool->saved.items);
    free((void *)pool->shadows.items);
}

void shadow_roll_back(ShadowPool *pool) {
    while (pool->saved.count > 0) {
        const SavedCell *saved = &pool->saved.items[--pool->saved.count];
        *saved->cell = saved->old;
        if (saved->line)
            saved->line->cells = NULL;
    }
}

static void *allocate(ShadowPool *pool, size_t size) {
    assert(size <= SLAB_BYTES);
    if (pool->used_bytes % SLAB_BYTES + size > SLAB_BYTES)
        pool->used_bytes += SLAB_BYTES - pool->used_bytes % SLAB_BYTES;
    size_t slab = pool->used_bytes / SLAB_BYTES, offset = pool->used_bytes % SLAB_BYTES;
    if (slab == pool->slabs.count)
        *LIST_ADD(pool->slabs) = alloc_or_exit(pages_zeroed(SLAB_BYTES, slab ? SLAB_BYTES : 0));
    pool->used_bytes += size;
    return pool->slabs.items[slab] + offset;
}

// A small allocation takes only what it needs, since a kernel may malloc very many.
ShadowLine *shadow_add_page(ShadowPool *pool, const ShadowMemory *shadow) {
    size_t size = smaller(cell_count(shadow) / LINE_CELLS + 1, PAGE_LINES) * sizeof(ShadowLine);
    return memset(allocate(pool, size), 0, size);
}

void shadow_expand_line(ShadowPool *pool, const ShadowMemory *shadow, ShadowLine *line) {
    size_t count = smaller(cell_count(shadow), LINE_CELLS);
    ShadowCell first = line->first;
    line->cells = allocate(pool, count * sizeof(ShadowCell));
    for (size_t i = 0; i < count; i++) {
        uint64_t threads = (uint64_t)(i >> line->spread) << pool->thread_shift;
        line->cells[i] = (ShadowCell){first.store ? first.store + threads : 0,
                                      {first.others[0] ? first.others[0] + threads : 0,
                                       first.others[1] ? first.others[1] + threads : 0}};
    }
}
