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
    uint64_t instructions;               // of warps
    bool changed_memory, is_uncacheable; // as in BlockResults
} LaunchResults;

// Leaves the block's own results empty, but for its `stop`.
void commit_block(Block *block);

#endif
