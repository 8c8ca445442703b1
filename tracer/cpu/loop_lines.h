// Where the source has a loop, given one of the jumps back that a compiler made of it.
#ifndef WARPREEL_CPU_LOOP_LINES_H
#define WARPREEL_CPU_LOOP_LINES_H

#include "tracer/cpu/machine.h"

// The first branch in the source that would leave the loop; the jump itself if there is none.
uint32_t loop_test(const LaunchState *run, Loop loop);
// The line of the `for` or `while` that is at, or around, an instruction. It is 0 if none is seen.
ReelLocation loop_statement(const LaunchState *run, uint32_t pc);

#endif
