#include "tracer/engine/byte_set.h"

#include "tracer/base/numbers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void append(ByteSet *set, ByteRun run) {
    if (run.start == run.end || run.mask == 0)
        return;
    ByteRun *last = set->count ? &set->items[set->count - 1] : NULL;
    assert(!last || last->end <= run.start);
    if (last && last->end == run.start && last->mask == run.mask)
        last->end = run.end;
    else
        *LIST_ADD(*set) = run;
}

void byte_set_add_run(ByteSet *set, ByteRun run) {
    if (set->count > 0 && set->items[set->count - 1].end == run.start + 1) {
        ByteRun *last = &set->items[set->count - 1];
        ByteRun shared = {run.start, run.start + 1, last->mask | run.mask};
        set->count -= --last->end == last->start;
        append(set, shared);
        run.start++;
    }
    append(set, run);
}

void byte_set_add_range(ByteSet *set, uint64_t offset, uint64_t size) {
    while (size > 0) {
        uint64_t chunk = offset / CHUNK_BYTES, byte = offset % CHUNK_BYTES;
        uint64_t chunks = byte == 0 ? larger(size / CHUNK_BYTES, 1) : 1;
        uint64_t added = smaller(size, chunks * CHUNK_BYTES - byte);
        byte_set_add_run(set, (ByteRun){chunk, chunk + chunks, chunk_mask(byte, size)});
        offset += added;
        size -= added;
    }
}

ByteSet byte_set_copy(const ByteSet *set) {
    if (set->count == 0)
        return (ByteSet){0};
    return (ByteSet){alloc_copy(set->items, set->count * sizeof(ByteRun)), set->count, set->count};
}

// The set's mask at a chunk, and in `end` where that changes. `next` is the first run that may hold
// the chunk, and is moved on.
static uint64_t mask_at(const ByteSet *set, size_t *next, uint64_t chunk, uint64_t *end) {
    while (*next < set->count && set->items[*next].end <= chunk)
        ++*next;
    if (*next == set->count)
        return 0;
    const ByteRun *run = &set->items[*next];
    *end = smaller(*end, run->start > chunk ? run->start : run->end);
    return run->start > chunk ? 0 : run->mask;
}

typedef enum { UNION, INTERSECTION, DIFFERENCE } SetOperation;

static ByteSet combine(const ByteSet *one, const ByteSet *other, SetOperation operation) {
    ByteSet result = {0};
    size_t i = 0, j = 0;
    for (uint64_t chunk = 0; chunk != UINT64_MAX;) {
        uint64_t end = UINT64_MAX;
        uint64_t left = mask_at(one, &i, chunk, &end), right = mask_at(other, &j, chunk, &end);
        uint64_t kept = operation == DIFFERENCE ? left & ~right : left & right;
        append(&result, (ByteRun){chunk, end, operation == UNION ? left | right : kept});
        chunk = end;
    }
    return result;
}

ByteSet byte_set_intersection(const ByteSet *one, const ByteSet *other) {
    return combine(one, other, INTERSECTION);
}

ByteSet byte_set_difference(const ByteSet *set, const ByteSet *removed) {
    return combine(set, removed, DIFFERENCE);
}

void byte_set_unite(ByteSet *set, const ByteSet *other) {
    ByteSet both = combine(set, other, UNION);
    free(set->items);
    *set = byte_set_copy(&both); // with no spare room, since many are kept
    free(both.items);
}

// The first run that ends after the chunk.
static size_t first_run_after(const ByteSet *set, uint64_t chunk) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->items[middle].end <= chunk)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool byte_set_overlaps(const ByteSet *one, const ByteSet *other) {
    const ByteSet *few = one->count < other->count ? one : other, *many = few == one ? other : one;
    for (size_t i = 0; i < few->count; i++) {
        const ByteRun *run = &few->items[i];
        for (size_t j = first_run_after(many, run->start);
             j < many->count && many->items[j].start < run->end; j++)
            if (many->items[j].mask & run->mask)
                return true;
    }
    return false;
}

bool byte_set_equals(const ByteSet *one, const ByteSet *other) {
    return one->count == other->count &&
           (one->count == 0 || memcmp(one->items, other->items, one->count * sizeof(ByteRun)) == 0);
}

uint64_t byte_set_size(const ByteSet *set) {
    uint64_t size = 0;
    for (size_t i = 0; i < set->count; i++) {
        const ByteRun *run = &set->items[i];
        size += (run->end - run->start) * (uint64_t)__builtin_popcountll(run->mask);
    }
    return size;
}

uint64_t byte_set_find(const ByteSet *set, uint64_t start, uint64_t end, bool is_member) {
    for (uint64_t offset = start; offset < end;) {
        uint64_t chunk = offset / CHUNK_BYTES;
        size_t i = first_run_after(set, chunk);
        const ByteRun *run = i < set->count ? &set->items[i] : NULL;
        bool is_in_run = run && run->start <= chunk;
        uint64_t members = is_in_run ? run->mask : 0, wanted = is_member ? members : ~members;
        if (wanted >> offset % CHUNK_BYTES)
            return smaller(offset + (uint64_t)__builtin_ctzll(wanted >> offset % CHUNK_BYTES), end);
        if (!run)
            break;
        offset = (wanted ? chunk + 1 : is_in_run ? run->end : run->start) * CHUNK_BYTES;
    }
    return end;
}

uint64_t byte_set_first(const ByteSet *set) {
    assert(set->count > 0);
    return set->items[0].start * CHUNK_BYTES + (uint64_t)__builtin_ctzll(set->items[0].mask);
}

uint64_t byte_set_last(const ByteSet *set) {
    assert(set->count > 0);
    const ByteRun *run = &set->items[set->count - 1];
    return run->end * CHUNK_BYTES - 1 - (uint64_t)__builtin_clzll(run->mask);
}
