// Keeps the grader's audit, if the run has one.
#ifndef WARPREEL_CPU_AUDIT_H
#define WARPREEL_CPU_AUDIT_H

#include "tracer/cpu/machine.h"

// Whether the instructions so far, with those of this launch, have passed the limit.
bool audit_is_spent(const LaunchState *run);
// These lanes write `width` bytes of global memory each.
void audit_writes(const Warp *warp, uint32_t pc, const uint64_t *addresses, uint32_t mask,
                  uint32_t width);
// Comes before the launch's trace ends.
void audit_launch_end(const LaunchState *run);

#endif
