// Finds a loop in the source, given one of the backward branches that a compiler made of it.
#ifndef WARPREEL_CPU_DIAGNOSE_LOOP_LINES_H
#define WARPREEL_CPU_DIAGNOSE_LOOP_LINES_H

#include "tracer/cpu/state/launch.h"

// A backward branch, and how many instructions there are from its target to itself.
typedef struct {
    uint32_t pc, length;
} Loop;

typedef struct {
    uint32_t first, last;
} PcRange;

// All of a loop's instructions: a compiler may lay one loop out as several that cross each other.
PcRange whole_loop(const LaunchState *launch, Loop loop);
// The exit branch that comes first in the source; the backward branch itself if there is none.
uint32_t loop_test(const LaunchState *launch, Loop loop);
// The line of the `for` or `while` that is at, or around, an instruction. It is 0 if none is found.
ReelLocation loop_statement(const LaunchState *launch, uint32_t pc);

#endif
