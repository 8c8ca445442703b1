// An access's addresses, as an origin and a pattern of offsets from it.
#ifndef WARPREEL_MODEL_LANE_PATTERN_H
#define WARPREEL_MODEL_LANE_PATTERN_H

#include "tracer/base/lanes.h"
#include "tracer/reel/block.h"

// The lanes of one pattern lie within this many bytes of its origin.
#define PATTERN_REACH (1 << 30)

enum { GROUP_LANES = 8, LANE_GROUPS = WARP_SIZE / GROUP_LANES };

// It does not change once it is made, so any thread may read it.
typedef struct {
    int32_t offsets[WARP_SIZE]; // a lane outside the mask has that of the first lane
    uint32_t mask, pc, width;
    Space space;
    int32_t low, high; // all its bytes are from `low` on, and before `high`
    // A run is some neighbouring lanes, each at the address of the one before or the next. These
    // are the first and the last lane of each run.
    uint32_t run_starts, run_ends;
    // A bit for each full group of lanes whose addresses are consecutive, or are all the same.
    uint8_t consecutive_groups, uniform_groups;
    bool is_aligned;
    bool ascends; // each lane is at a higher address than the one before; set only if it is kept
    bool is_consecutive; // it has all 32 lanes, each at the address after the one before
    bool is_kept;        // it lasts as long as its table; else only until the next is found
} LanePattern;

static inline uint64_t pattern_address(const LanePattern *pattern, uint64_t origin, uint32_t lane) {
    return origin + (uint64_t)(int64_t)pattern->offsets[lane];
}

// The bytes of the run that starts at this lane.
static inline uint32_t pattern_run_bytes(const LanePattern *pattern, uint32_t lane) {
    uint32_t last = lane + lanes_first(pattern->run_ends >> lane);
    return (uint32_t)(pattern->offsets[last] - pattern->offsets[lane]) + pattern->width;
}

// For a table with an item of `size` bytes for each 1 << `shift` bytes of memory. Asks for all of
// widely scattered lanes' items at once, so that their cache misses overlap. Unless it is
// inlined, a compiler takes it for a function that does nothing.
SPECIALIZED void pattern_prefetch(const LanePattern *pattern, uint64_t offset, const void *table,
                                  uint32_t shift, size_t size) {
    enum { WIDE_BYTES = 64 << 10 };
    for (uint32_t lane = 0; (int64_t)pattern->high - pattern->low > WIDE_BYTES && lane < WARP_SIZE;
         lane++)
        __builtin_prefetch((const char *)table +
                           (pattern_address(pattern, offset, lane) >> shift) * size);
}

static inline void pattern_addresses(const LanePattern *pattern, uint64_t origin,
                                     uint64_t *restrict addresses) {
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        addresses[lane] = pattern_address(pattern, origin, lane);
}

#endif
