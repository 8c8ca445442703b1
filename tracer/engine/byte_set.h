// Sets of byte offsets within one allocation.
//
// A set is a sorted list of runs. A run is some consecutive chunks of 64 bytes that all have the
// same bytes in the set, so a plain range takes at most three runs, and so does every second word.
#ifndef WARPREEL_ENGINE_BYTE_SET_H
#define WARPREEL_ENGINE_BYTE_SET_H

#include "tracer/base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

enum { CHUNK_BYTES = 64 };

typedef struct {
    uint64_t start, end; // chunks; `end` is one past the last
    uint64_t mask;       // a bit for each byte of a chunk; never 0
} ByteRun;

// Zero is empty; free(set.items) releases it. Equal sets have equal runs.
typedef LIST(ByteRun) ByteSet;

// The bits for `size` bytes from this byte of a chunk, as far as the chunk's end. `size` is not 0.
static inline uint64_t chunk_mask(uint64_t byte, uint64_t size) {
    return (size >= CHUNK_BYTES ? UINT64_MAX : ((uint64_t)1 << size) - 1) << byte;
}

// These two add bytes that do not lie before the set's last chunk.
void byte_set_add_run(ByteSet *set, ByteRun run);
void byte_set_add_range(ByteSet *set, uint64_t offset, uint64_t size);

// These three return a new set.
ByteSet byte_set_copy(const ByteSet *set);
ByteSet byte_set_intersection(const ByteSet *one, const ByteSet *other);
ByteSet byte_set_difference(const ByteSet *set, const ByteSet *removed);
void byte_set_unite(ByteSet *set, const ByteSet *other);

bool byte_set_overlaps(const ByteSet *one, const ByteSet *other);
bool byte_set_equals(const ByteSet *one, const ByteSet *other);
uint64_t byte_set_size(const ByteSet *set);
// The lowest offset in the range that is in the set, or is not; `end` if there is none.
uint64_t byte_set_find(const ByteSet *set, uint64_t start, uint64_t end, bool is_member);
// The lowest and the highest offset, of a set that is not empty.
uint64_t byte_set_first(const ByteSet *set);
uint64_t byte_set_last(const ByteSet *set);

#endif
