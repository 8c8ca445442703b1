// The order in which blocks and warps run, which is the same in every run.
//
// Blocks run one after another, and a block's warps take turns from barrier to barrier. More blocks
// start only when every resident one spins, up to as many as a large GPU would hold at once.
// A team of threads gives the same results sooner.
#ifndef WARPREEL_CPU_EXECUTE_SCHEDULER_H
#define WARPREEL_CPU_EXECUTE_SCHEDULER_H

#include "tracer/cpu/execute/commit.h"

// Runs and commits the blocks from `blocks_done` up to `block_count`, or until one stops the
// launch. If those of a sample wait for others, the sample is given up, and `block_count` becomes
// the grid's.
void scheduler_run(LaunchState *launch, GlobalState *global, LaunchResults *results);

#endif
