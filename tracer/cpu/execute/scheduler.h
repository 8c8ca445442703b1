// The order in which blocks and warps run, which is the same in every run.
//
// Blocks run one after another, and a block's warps take turns from barrier to barrier. More blocks
// start only when every resident one spins, up to as many as a large GPU would hold at once.
// A team of threads gives the same results sooner.
#ifndef WARPREEL_CPU_EXECUTE_SCHEDULER_H
#define WARPREEL_CPU_EXECUTE_SCHEDULER_H

#include "tracer/cpu/execute/commit.h"

// Runs and commits every block of the launch, or all until one stops it.
void scheduler_run(const LaunchState *launch, GlobalState *global, LaunchResults *results);

#endif
