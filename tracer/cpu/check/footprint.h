// Gathers the bytes that a launch touches. The device compares them with those of other streams.
#ifndef WARPREEL_CPU_CHECK_FOOTPRINT_H
#define WARPREEL_CPU_CHECK_FOOTPRINT_H

#include "tracer/cpu/check/checker.h"

// A texture fetch has read this texel.
void footprint_note_texel(Warp *warp, uint32_t pc, const Region *region, uint64_t address,
                          uint32_t size);
// Call it after each launch that ran. The caller owns the result.
Footprint footprint_take(const LaunchState *launch, GlobalState *global);

#endif
