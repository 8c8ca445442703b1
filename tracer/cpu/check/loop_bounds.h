// Shows that a lane cannot leave a loop, from the loop's code and the lane's registers: every exit
// compares a counter with a fixed bound, and the counter steps over the bound or moves away from
// it.
#ifndef WARPREEL_CPU_CHECK_LOOP_BOUNDS_H
#define WARPREEL_CPU_CHECK_LOOP_BOUNDS_H

#include "tracer/cpu/diagnose/hangs.h"

// For lanes that are in the loop, and have been round it. Returns one that is trapped, as a mask,
// and sets the reason; or returns 0.
uint32_t loop_trapped_lanes(const Warp *warp, Loop loop, uint32_t mask, HangReason *reason);

#endif
