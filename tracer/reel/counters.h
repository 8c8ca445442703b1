// What is counted, for a launch, a step or a source line. docs/counters.md defines each word.
#ifndef WARPREEL_REEL_COUNTERS_H
#define WARPREEL_REEL_COUNTERS_H

#include <stdint.h>

typedef struct {
    uint64_t requests;
    uint64_t sectors;
    uint64_t ideal_sectors; // per request: the distinct bytes asked for, over 32, rounded up
    uint64_t bytes;         // per request: the distinct bytes asked for
} GlobalCounters;

typedef struct {
    uint64_t requests;
    uint64_t wavefronts;
    uint64_t bank_conflicts; // the ideal is wavefronts minus these
} SharedCounters;

typedef struct {
    uint64_t requests;
    uint64_t operations; // summed over active lanes
    uint64_t collisions; // lanes whose address a lower lane of the same request also has
} AtomicCounters;

// Every member is a uint64_t that adds up, so the whole can be treated as an array of them.
typedef struct {
    GlobalCounters global_load, global_store;
    SharedCounters shared_load, shared_store;
    AtomicCounters global_atomic, shared_atomic;
    uint64_t local_requests, constant_requests, texture_requests;
    uint64_t warp_instructions;
    uint64_t lane_instructions; // active lanes, summed over warp instructions
    uint64_t branches;          // conditional branches executed by a warp
    uint64_t divergent_branches;
    uint64_t shuffles; // warp instructions
    uint64_t barriers; // arrivals of a warp at a block barrier
    uint64_t combines;
    uint64_t work;
} Counters;

enum { COUNTER_COUNT = sizeof(Counters) / sizeof(uint64_t) };

static inline void counters_add(Counters *sum, const Counters *more) {
    for (int i = 0; i < COUNTER_COUNT; i++)
        ((uint64_t *)sum)[i] += ((const uint64_t *)more)[i];
}

// From 0 to 1; 0 when nothing ran.
static inline double counters_lane_utilization(const Counters *counters) {
    double slots = 32.0 * (double)counters->warp_instructions;
    return slots > 0 ? (double)counters->lane_instructions / slots : 0;
}

#endif
