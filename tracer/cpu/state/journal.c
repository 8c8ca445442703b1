#include "tracer/cpu/state/journal.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"
#include "tracer/engine/byte_set.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 32 << 10, MOST_RANGES = 16 };

typedef struct StoredChunk {
    uint64_t stored; // a bit for each byte
    uint8_t bytes[CHUNK_BYTES];
} StoredChunk;

size_t journal_bytes(const Journal *journal) {
    return journal->used_bytes + journal->accesses.count * sizeof(DeferredAccess) +
           journal->chunks.count * (sizeof(StoredChunk) + 2 * sizeof(MapEntry));
}

bool journal_has_room(const Journal *journal) {
    return journal->ranges.count < MOST_RANGES && journal_bytes(journal) < LIMIT_JOURNAL_BYTES;
}

static void *take_bytes(Journal *journal, size_t size) {
    size_t start = journal->used_bytes;
    if (start % PAGE_BYTES + size > PAGE_BYTES)
        start = align_up(start, PAGE_BYTES);
    if (start / PAGE_BYTES == journal->pages.count)
        *LIST_ADD(journal->pages) = alloc_resize(NULL, PAGE_BYTES, 1);
    journal->used_bytes = start + size;
    return journal->pages.items[start / PAGE_BYTES] + start % PAGE_BYTES;
}

DeferredAccess *journal_add(Journal *journal, const DeferredAccess *access, bool has_values) {
    DeferredAccess *added = LIST_PUSH(journal->accesses);
    *added = *access;
    if (!access->pattern->is_kept)
        added->pattern =
            memcpy(take_bytes(journal, sizeof(LanePattern)), access->pattern, sizeof(LanePattern));
    if (has_values)
        added->values = take_bytes(journal, (size_t)WARP_SIZE * access->pattern->width);
    return added;
}

static StoredRange *range_in(const Journal *journal, const Storage *storage) {
    for (size_t i = 0; i < journal->ranges.count; i++)
        if (journal->ranges.items[i].storage == storage)
            return &journal->ranges.items[i];
    return NULL;
}

static StoredRange range_of(const DeferredAccess *access) {
    return (StoredRange){access->storage, access->origin + (uint64_t)access->pattern->low,
                         access->origin + (uint64_t)access->pattern->high};
}

void journal_note_store(Journal *journal, const DeferredAccess *store) {
    StoredRange own = range_of(store), *all = range_in(journal, store->storage);
    if (all)
        *all = (StoredRange){own.storage, smaller(all->low, own.low), larger(all->high, own.high)};
    else
        *LIST_ADD(journal->ranges) = own;
}

static void index_store(Journal *journal, const DeferredAccess *store) {
    uint32_t width = store->pattern->width;
    uint64_t last = UINT64_MAX;
    StoredChunk *chunk = NULL;
    EACH_LANE(lane, store->pattern->mask) {
        uint64_t address = pattern_address(store->pattern, store->origin, lane);
        if (!chunk || address / CHUNK_BYTES != last) {
            uint64_t *index = map_insert(&journal->chunks_by_address, last = address / CHUNK_BYTES);
            if (*index == 0) {
                (void)LIST_ADD(journal->chunks);
                *index = journal->chunks.count;
            }
            chunk = &journal->chunks.items[*index - 1];
        }
        chunk->stored |= chunk_mask(address % CHUNK_BYTES, width);
        memcpy(chunk->bytes + address % CHUNK_BYTES, store->values + lane * width, width);
    }
}

// Returns the lanes whose bytes have all been stored.
static uint32_t read_own_stores(Journal *journal, const Instruction *code,
                                const DeferredAccess *load, uint8_t *values) {
    for (; journal->indexed < journal->accesses.count; journal->indexed++) {
        const DeferredAccess *access = &journal->accesses.items[journal->indexed];
        if (code[access->pattern->pc].opcode == OP_ST)
            index_store(journal, access);
    }
    uint32_t width = load->pattern->width, covered = 0;
    uint64_t last = UINT64_MAX;
    const uint64_t *index = NULL;
    EACH_LANE(lane, load->pattern->mask) {
        uint64_t address = pattern_address(load->pattern, load->origin, lane);
        if (address / CHUNK_BYTES != last)
            index = map_find(&journal->chunks_by_address, last = address / CHUNK_BYTES);
        if (!index)
            continue;
        const StoredChunk *chunk = &journal->chunks.items[*index - 1];
        uint32_t stored = (uint32_t)(chunk->stored >> address % CHUNK_BYTES) & lanes_below(width);
        EACH_LANE(byte, stored) {
            values[lane * width + byte] = chunk->bytes[address % CHUNK_BYTES + byte];
        }
        covered |= stored == lanes_below(width) ? lane_bit(lane) : 0;
    }
    return covered;
}

// The one place where a thread reads what another may be writing. As with a sequence lock, what it
// reads is used only if a later check finds it unchanged. Returns the undefined lanes.
__attribute__((no_sanitize("thread"), noinline)) static uint32_t peek(const DeferredAccess *load,
                                                                      uint8_t *values) {
    typedef uint32_t __attribute__((may_alias)) Word;
    const volatile uint8_t *bytes = load->storage->bytes;
    const volatile uint16_t *defined = load->storage->defined;
    const int32_t *offsets = load->pattern->offsets;
    uint32_t width = load->pattern->width, undefined = 0;
    EACH_LANE(lane, load->pattern->mask) {
        uint64_t offset = load->origin - load->start + (uint64_t)offsets[lane];
        uint8_t *value = values + (size_t)lane * width;
        for (uint32_t i = 0; i < width / sizeof(Word); i++)
            ((Word *)value)[i] = ((const volatile Word *)(bytes + offset))[i];
        for (uint32_t i = 0; i < width % sizeof(Word); i++)
            value[i] = bytes[offset + i];
        if (defined && ~(uint32_t)defined[offset / 16] >> offset % 16 & ((1U << width) - 1))
            undefined |= 1U << lane;
    }
    return undefined;
}

bool journal_read(Journal *journal, const Instruction *code, const DeferredAccess *load,
                  uint8_t *values) {
    uint32_t undefined = peek(load, values);
    const StoredRange own = range_of(load), *stored = range_in(journal, load->storage);
    if (stored && own.low < stored->high && stored->low < own.high)
        undefined &= ~read_own_stores(journal, code, load, values);
    return !undefined;
}

void journal_clear(Journal *journal) {
    journal->accesses.count = journal->ranges.count = journal->chunks.count = 0;
    journal->used_bytes = journal->indexed = 0;
    journal->is_spoiled = false;
    map_free(&journal->chunks_by_address);
}

void journal_free(Journal *journal) {
    free(journal->accesses.items);
    for (size_t i = 0; i < journal->pages.count; i++)
        free(journal->pages.items[i]);
    free((void *)journal->pages.items);
    free(journal->ranges.items);
    free(journal->chunks.items);
    map_free(&journal->chunks_by_address);
}
