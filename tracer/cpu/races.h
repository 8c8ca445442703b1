// Finds two threads that touch one place, one of them writing, with nothing to order them.
#ifndef WARPREEL_CPU_RACES_H
#define WARPREEL_CPU_RACES_H

#include "tracer/cpu/region.h"

void races_begin(LaunchState *run);
// Checks an access that has just been made, and remembers it. `unchanged` is the lanes that left
// memory as it was.
void races_check(Warp *warp, uint32_t pc, const Region *region, const uint64_t *addresses,
                 uint32_t mask, uint32_t unchanged);
// The end of a launch orders everything.
void races_end(LaunchState *run);

#endif
