// Sparse vector clocks: maps from keys to clocks, where a missing key has the clock 0.
//
// They are immutable and share their parts, so a copy costs nothing and a join costs only what the
// two differ by. Each is a Patricia trie, named by its root in a pool; 0 is the empty one.
#ifndef WARPREEL_CPU_CHECK_VECTOR_CLOCK_H
#define WARPREEL_CPU_CHECK_VECTOR_CLOCK_H

#include "tracer/base/alloc.h"

#include <stdint.h>

typedef uint32_t VectorClock;

// Has the highest clock under every key. Once the pool is full, a join returns this, which can hide
// a race but never invents one.
#define VECTOR_CLOCK_MAX UINT32_MAX

typedef struct {
    uint64_t key;   // a leaf's, or the bits above `split` that all keys below share
    uint32_t split; // 0 for a leaf, else one more than the bit that its two sides differ in
    union {
        VectorClock sides[2];
        uint32_t clock;
    };
} VectorClockNode;

typedef LIST(VectorClockNode) VectorClockPool;

// The clock under a key, or 0.
uint32_t vector_clock_get(const VectorClockPool *pool, VectorClock vector, uint64_t key);
// These keep the later clock wherever both have one. Keys are below 2^63.
VectorClock vector_clock_raise(VectorClockPool *pool, VectorClock vector, uint64_t key,
                               uint32_t clock);
VectorClock vector_clock_join(VectorClockPool *pool, VectorClock one, VectorClock other);

#endif
