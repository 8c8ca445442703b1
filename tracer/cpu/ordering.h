// Which accesses are known to come before which: through barriers, __syncwarp, and fences with
// flags.
//
// A block has one clock, which moves on at each of those. An access is stamped with it, and comes
// before a later one if the later thread has learnt of a higher clock for that thread, warp or
// block.
#ifndef WARPREEL_CPU_ORDERING_H
#define WARPREEL_CPU_ORDERING_H

#include "tracer/cpu/machine.h"

void ordering_start_block(Block *block);
// A barrier opens for these warps, a bit for each.
void ordering_barrier(Block *block, uint32_t warps);
void ordering_warp_sync(Warp *warp, uint32_t mask);
// A shuffle or vote orders no stores, but the loads before it have their values.
void ordering_exchange(Warp *warp);
void ordering_fence(Warp *warp, uint32_t mask, bool block_scope);

// The warp writes, or reads, a place that may be a flag: atomically, or as volatile.
void ordering_release(Warp *warp, Space space, uint64_t address);
void ordering_acquire(Warp *warp, Space space, uint64_t address);

// Whether an access made at `clock` comes before what the lane does now.
bool happens_before(ThreadSite earlier, uint32_t clock, bool is_read, const Warp *warp,
                    uint32_t lane);

#endif
