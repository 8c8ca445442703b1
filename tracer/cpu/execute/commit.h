// Passes a block's results on to its launch: the only place where findings are worded, output is
// printed, or a launch is stopped.
//
// Blocks are committed in the order in which they start. A block is committed when it ends, and
// earlier if it yields, runs out of fuel, prints much, or frees heap memory.
#ifndef WARPREEL_CPU_EXECUTE_COMMIT_H
#define WARPREEL_CPU_EXECUTE_COMMIT_H

#include "tracer/cpu/diagnose/findings.h"

typedef struct LaunchResults {
    LaunchTrace *trace;
    Map *known_causes; // of the findings of this and earlier launches; borrowed
    LaunchFindings findings;
    LaunchStop stop;
    uint64_t blocks_done;
    uint64_t instructions;               // of warps
    uint64_t polled_at;                  // the instructions when the host was last asked to go on
    StopRequest request;                 // its answer
    bool changed_memory, is_uncacheable; // as in BlockResults
} LaunchResults;

// The block must have the turn. Leaves its own results empty, but for its `stop`.
void commit_block(Block *block);
// Whether committing a block that has just run needs more than adding to counts.
bool block_has_news(const Block *block);
// The same as commit_block, for what blocks without news have left.
void commit_results(BlockResults *own, const LaunchState *launch, LaunchResults *results);

#endif
