// Keeps the grader's count of instructions, and its watch for library algorithms. Without a grader
// these functions do nothing.
#ifndef WARPREEL_CPU_EXECUTE_GRADING_H
#define WARPREEL_CPU_EXECUTE_GRADING_H

#include "tracer/cpu/state/launch.h"

// Whether the earlier launches, with `instructions` of the current one, have passed the limit.
bool grading_is_over_limit(const EngineHost *host, uint64_t instructions);
// Call it before the launch's trace ends.
// How many more it may run before it must be stopped.
uint64_t grading_instructions_left(const EngineHost *host, uint64_t instructions, uint64_t step);
void grading_launch_end(const LaunchState *launch, uint64_t instructions);

#endif
