// --sample: chooses the blocks of a launch that run, runs them, and has their counts scaled.
#ifndef WARPREEL_CPU_SAMPLING_H
#define WARPREEL_CPU_SAMPLING_H

#include "tracer/cpu/execute/commit.h"
#include "tracer/model/block_sample.h"

// NULL if all blocks are to run. The caller frees it.
BlockSample *sampling_choose(const EngineHost *host, const Launch *config, const Plan *plan);
// As scheduler_run, for a launch with a sample or without one.
void sampling_run(LaunchState *launch, GlobalState *global, LaunchResults *results);
// Notes in the reel's entry which blocks were skipped. The sample may be NULL.
void sampling_record(const BlockSample *sample, Reel *reel, ReelLaunch *record);

#endif
