// Gathers the bytes that a launch touches. The device compares them with those of other streams.
#ifndef WARPREEL_CPU_CHECK_FOOTPRINT_H
#define WARPREEL_CPU_CHECK_FOOTPRINT_H

#include "tracer/cpu/check/checker.h"

// For an access that checkers do not see: a texture fetch.
void footprint_note(const LaunchState *launch, GlobalState *global, const DeferredAccess *access);
// Call it after each launch that ran. The caller owns the result.
Footprint footprint_take(const LaunchState *launch, GlobalState *global);

#endif
