// Decides what of a run goes into the reel. Every block is counted; a sample is kept lane by lane.
#ifndef WARPREEL_TRACE_RECORDER_H
#define WARPREEL_TRACE_RECORDER_H

#include "tracer/base/string_list.h"
#include "tracer/reel/block_choice.h"

typedef struct {
    uint64_t budget_bytes; // of reel; LIMIT_DEFAULT_RECORDING_BYTES unless the user says otherwise
    // Blocks and launches that the user names, kept besides the usual sample. Borrowed.
    const BlockChoice *blocks;
    size_t block_count;
    bool keeps_contents; // arrays, dependences and histories, for a reel that is saved or viewed
    const StringList *twins; // for histories: see CompiledProgram. The session sets it
} RecorderOptions;

typedef struct Recorder Recorder;

// The reel stays the caller's.
Recorder *recorder_new(Reel *reel, RecorderOptions options);
void recorder_free(Recorder *recorder);
Reel *recorder_reel(const Recorder *recorder);
const RecorderOptions *recorder_options(const Recorder *recorder);
uint64_t recorder_budget(const Recorder *recorder);

#endif
