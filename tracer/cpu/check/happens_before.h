// The happens-before relation within a launch: the order that barriers, __syncwarp, and fences with
// flags give to accesses.
//
// A block has one clock, which advances at each of those. An access is tagged with the clock. It
// happens before a later access if the later thread has acquired a higher clock for the earlier
// thread, for its warp, or for its block.
#ifndef WARPREEL_CPU_CHECK_HAPPENS_BEFORE_H
#define WARPREEL_CPU_CHECK_HAPPENS_BEFORE_H

#include "tracer/cpu/check/race_state.h"

// These are hooks of the race check.
void order_begin_block(Block *block);
void order_barrier(Block *block, uint32_t warps);
void order_collective(Warp *warp, const Collective *collective);
// The lanes execute an instruction as one, which orders their accesses as __syncwarp does.
void order_lanes(Warp *warp, uint32_t mask);
// Before a fence, or an access with .release.
void order_fence(Warp *warp, uint32_t pc, uint32_t mask);
// Before a bar.arrive.
void order_arrive(Warp *warp, uint32_t pc, uint32_t mask);

// The warp writes, or reads, a word that may be a flag: atomically, or as volatile.
void order_release(Warp *warp, uint32_t pc, Space space, uint64_t address);
void order_acquire(Warp *warp, Space space, uint64_t address);
// Whether a block that has made no fence would acquire anything from this word of global memory.
bool order_is_flag(const GlobalRaceState *global, uint64_t address);

// Whether an access that was made at `clock` happens before what the lane does now.
bool happens_before(ThreadSite earlier, uint32_t clock, bool is_read, const Warp *warp,
                    uint32_t lane);

#endif
