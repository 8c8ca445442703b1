// Checks one access against the shadow cells of its words, and remembers it there.
//
// A cell remembers the last store and two other accesses as epochs. An epoch packs an access into
// 64 bits. From the top down they are: block, clock, thread, the access's index in the plan, a bit
// for each byte touched, and a bit for a write.
//
// Every race that is reported is real. A word with a race is always reported if the race is between
// two stores, or if the word has no more than two loads and atomics in the launch. With more, the
// one that races may have been displaced from the cell.
#ifndef WARPREEL_CPU_CHECK_RACE_CELLS_H
#define WARPREEL_CPU_CHECK_RACE_CELLS_H

#include "tracer/cpu/check/race_state.h"

enum { EPOCH_WRITES = 1, EPOCH_BYTES = 15 << 1, ACCESS_SHIFT = 5 };

typedef struct {
    const LaunchState *launch;
    GlobalRaceState *global;
    const ShadowMemory *shadow;
    const LanePattern *pattern;
    uint64_t offset; // of the pattern's origin in the storage
    uint64_t start;  // the address of the storage's first byte, for the pattern's region
    uint64_t block;
    uint32_t warp_index, clock, barrier_clock;
    uint32_t unchanged;
    // Both are NULL for an access that was made earlier. It is then only remembered, and nothing is
    // reported.
    Warp *warp;
    const Region *region;
    bool saves_cells; // for shadow_roll_back
} CellAccess;

// Returns whether it is clean: with a warp, that it races with nothing; without, that this was
// plain from the cells alone.
bool cells_check(const CellAccess *access);
// Makes the access the last store of its cells in shared memory.
void cells_set_store(const CellAccess *access);

static inline bool access_may_be_flag(const Instruction *access) {
    return opcode_has(access->opcode, OPCODE_ATOMIC) ||
           access->flags & (FLAG_VOLATILE | FLAG_STRONG);
}

#endif
