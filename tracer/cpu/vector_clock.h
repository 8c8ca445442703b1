// What a thread is known to come after, through fences and flags: a map from keys to clocks.
//
// Maps never change, and share their parts, so that passing one on costs nothing and merging two
// costs only what they differ by. Each is a Patricia trie, named by its root; 0 is the empty map.
#ifndef WARPREEL_CPU_VECTOR_CLOCK_H
#define WARPREEL_CPU_VECTOR_CLOCK_H

#include "tracer/base/alloc.h"

#include <stdint.h>

typedef uint32_t VectorClock;

// Has the latest clock under every key. Merging gives it once the store is full.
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
uint32_t vector_clock_get(const VectorClockPool *store, VectorClock known, uint64_t key);
// These keep the later clock wherever both have one. Keys are below 2^63.
VectorClock vector_clock_raise(VectorClockPool *store, VectorClock known, uint64_t key,
                               uint32_t clock);
VectorClock vector_clock_join(VectorClockPool *store, VectorClock one, VectorClock other);

#endif
