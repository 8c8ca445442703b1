// Finds the pattern of an access's addresses: see model/lane_pattern.h.
//
// An instruction nearly always has one of a few patterns. Each is kept, so that its bounds, bank
// conflicts, sectors and cache lines are worked out once, and not at every access.
#ifndef WARPREEL_CPU_STATE_PATTERN_H
#define WARPREEL_CPU_STATE_PATTERN_H

#include "tracer/model/memory_cost.h"
#include "tracer/trace/trace.h"

typedef struct {
    LanePattern lanes;
    LanePattern *next; // the other one that its instruction last had after it
    // For shared memory: the origins at which it lies in the variable where it last was, and what
    // makes an origin an offset in the storage.
    uint64_t first_origin, origin_count, to_offset;
    KnownCosts costs;
} KeptPattern;

typedef struct {
    LanePattern *last; // that was kept
    uint32_t count;
} PatternSite;

typedef struct {
    PatternSite *sites; // by pc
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
// The slow path of patterns_find, which has left the offsets in `passing`.
LanePattern *patterns_search(PatternTable *table, const LaneAddresses *lanes);

// Returns false if a lane is out of reach.
SPECIALIZED bool pattern_offsets(int32_t *restrict offsets, const uint64_t *restrict addresses,
                                 uint32_t mask, uint64_t origin) {
    uint64_t beyond = 0;
    if (mask == ALL_LANES) {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
            offsets[lane] = (int32_t)(addresses[lane] - origin);
            beyond |= addresses[lane] - origin + PATTERN_REACH;
        }
        return beyond < 2U * PATTERN_REACH;
    }
    uint32_t first = (uint32_t)(addresses[lanes_first(mask)] - origin), far = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t taken = 0U - ((mask & LANE_BITS[lane]) != 0);
        uint64_t distance = addresses[lane] - origin, biased = distance + PATTERN_REACH;
        offsets[lane] = (int32_t)(((uint32_t)distance & taken) | (first & ~taken));
        far |= ((uint32_t)(biased >> 32) | (uint32_t)biased >> 31) & taken;
    }
    return !far;
}

SPECIALIZED bool pattern_matches(const LanePattern *pattern, const LaneAddresses *lanes,
                                 const int32_t *offsets) {
    int32_t differences = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        differences |= pattern->offsets[lane] ^ offsets[lane];
    return !differences && pattern->mask == lanes->mask && pattern->space == lanes->space &&
           pattern->width == lanes->width;
}

// As KnownCosts needs it, from the first lane's address.
static inline uint64_t pattern_origin(Space space, uint32_t width, uint64_t address) {
    uint64_t alignment = space != SPACE_SHARED ? CACHE_LINE_BYTES
                         : width > BANK_BYTES  ? width
                                               : BANK_BYTES;
    return address & -alignment;
}

// Returns NULL if the lanes are too far apart.
SPECIALIZED LanePattern *patterns_find(PatternTable *table, const LaneAddresses *lanes,
                                       uint64_t *origin) {
    int32_t *offsets = table->passing.offsets;
    *origin =
        pattern_origin(lanes->space, lanes->width, lanes->addresses[lanes_first(lanes->mask)]);
    if (!pattern_offsets(offsets, lanes->addresses, lanes->mask, *origin))
        return NULL;
    LanePattern *last = table->sites[lanes->pc].last;
    return last && pattern_matches(last, lanes, offsets) ? last : patterns_search(table, lanes);
}

static inline KnownCosts *pattern_costs(LanePattern *pattern) {
    return pattern->is_kept ? &((KeptPattern *)pattern)->costs : NULL;
}

#endif
