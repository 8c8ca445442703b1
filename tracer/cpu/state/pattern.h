// Finds the pattern of an access's addresses: see model/lane_pattern.h.
//
// An instruction nearly always has one of a few patterns. Each is kept, so that its bounds, bank
// conflicts, sectors and cache lines are worked out once, and not at every access.
#ifndef WARPREEL_CPU_STATE_PATTERN_H
#define WARPREEL_CPU_STATE_PATTERN_H

#include "tracer/trace/trace.h"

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

#endif
