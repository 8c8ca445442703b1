// The race check's own state, which its files share.
#ifndef WARPREEL_CPU_CHECK_RACE_STATE_H
#define WARPREEL_CPU_CHECK_RACE_STATE_H

#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/check/race_paths.h"
#include "tracer/cpu/check/shadow_memory.h"
#include "tracer/cpu/check/vector_clock.h"

// Where the fields of an epoch lie, which depends on the launch's shape. See race_cells.h.
typedef struct {
    uint32_t thread_shift, clock_shift, block_shift;
    uint32_t last_clock;
    uint64_t identity; // the bits of block and thread
} EpochLayout;

typedef struct {
    EpochLayout layout;
    bool is_exhausted; // a block's clock has overflowed, so the rest of the launch is not checked
    bool has_block_scope;   // some access of the kernel is atomic only within its block
    bool has_fences;        // without any, no flag passes anything on
    bool has_merged_clocks; // flags or vector clocks have run out, which can hide a race
    ShadowPool shadows;
    VectorClockPool clocks;
    Map flags; // by word of memory: the VectorClock that a read of it acquires
} GlobalRaceState;

// What a warp has from other warps, and what it would give them by writing a flag.
typedef struct {
    VectorClock acquired;
    VectorClock released, released_in_block; // by fences of device scope, and of block scope
} SyncClocks;

typedef struct {
    uint32_t clock;         // that accesses get now
    uint32_t barrier_clock; // the clock just after the last barrier of the whole block
    bool has_accesses;      // since the clock last advanced
    ShadowMemory shared;
    RacePaths paths;
    uint64_t last_block;                // that the Block ran
    SyncClocks arrivals[BARRIER_COUNT]; // what bar.arrive has left for the warps that wait
} BlockRaceState;

// The warp's own accesses with a lower clock than these happen before what it does now.
typedef struct {
    uint32_t sync_clock;                // after a __syncwarp of all live lanes
    uint32_t read_clock;                // for loads only: after a shuffle or vote
    uint32_t (*lane_clocks)[WARP_SIZE]; // after a __syncwarp of some: by later lane, earlier lane
    SyncClocks clocks;
} WarpRaceState;

static inline GlobalRaceState *global_races(const GlobalState *global) {
    return global->checker_state[CHECKER_RACES];
}

static inline BlockRaceState *block_races(const Block *block) {
    return block->checker_state[CHECKER_RACES];
}

static inline WarpRaceState *warp_races(const Warp *warp) {
    return warp->checker_state[CHECKER_RACES];
}

// If they become so, no block that has run ahead is committed.
static inline bool races_are_exhausted(const Block *block) {
    return !block->journal && global_races(block->global)->is_exhausted;
}

#endif
