// An access's addresses, as an origin and a pattern of offsets from it.
//
// An instruction nearly always has one of a few patterns. Each is kept, so that its bounds, bank
// conflicts, sectors and cache lines are worked out once, and not at every access.
#ifndef WARPREEL_CPU_STATE_PATTERN_H
#define WARPREEL_CPU_STATE_PATTERN_H

#include "tracer/trace/trace.h"

// The lanes of one pattern lie within this many bytes of its origin.
#define PATTERN_REACH (1 << 30)

// It does not change once it is made, so any thread may read it.
typedef struct {
    int32_t offsets[WARP_SIZE]; // a lane outside the mask has that of the first lane
    uint32_t mask, pc, width;
    Space space;
    int32_t low, high; // all its bytes are from `low` on, and before `high`
    // A run is some neighbouring lanes, each at the address of the one before or the next. These
    // are the first and the last lane of each run.
    uint32_t run_starts, run_ends;
    bool is_aligned;
    bool is_consecutive; // it has all 32 lanes, each at the address after the one before
    bool is_kept;        // it lasts as long as its table; else only until the next is found
} LanePattern;

typedef struct {
    LanePattern lanes;
    KnownCosts costs;
} KeptPattern;

typedef struct {
    struct PatternSite *sites; // by pc
    LIST(KeptPattern *) kept;
    Map by_hash; // an index in `kept`, plus 1
    LanePattern passing;
} PatternTable;

// The lanes of an instruction that go to one space.
typedef struct {
    uint32_t pc, mask, width;
    Space space;
    const uint64_t *addresses; // 32
} LaneAddresses;

PatternTable patterns_new(size_t instruction_count);
void patterns_free(PatternTable *table);
// Returns NULL if the lanes are too far apart. The origin is as KnownCosts needs it.
LanePattern *patterns_find(PatternTable *table, const LaneAddresses *lanes, uint64_t *origin);

static inline KnownCosts *pattern_costs(LanePattern *pattern) {
    return pattern->is_kept ? &((KeptPattern *)pattern)->costs : NULL;
}

static inline uint64_t pattern_address(const LanePattern *pattern, uint64_t origin, uint32_t lane) {
    return origin + (uint64_t)(int64_t)pattern->offsets[lane];
}

// The bytes of the run that starts at this lane.
static inline uint32_t pattern_run_bytes(const LanePattern *pattern, uint32_t lane) {
    uint32_t last = lane + lanes_first(pattern->run_ends >> lane);
    return (uint32_t)(pattern->offsets[last] - pattern->offsets[lane]) + pattern->width;
}

#endif
