// Under --sample: follows what skipped blocks would have written, from launch to launch and to the
// host, and withholds the findings that may rest on it. docs/sampling.md has the rules.
//
// The blocks of a sample could be the first to run on a GPU, so what they do with sound inputs is
// true. Without --sample, all of these functions leave everything as it is.
#ifndef WARPREEL_CPU_INCOMPLETE_H
#define WARPREEL_CPU_INCOMPLETE_H

#include "tracer/cpu/execute/commit.h"
#include "tracer/cpu/suspects.h"

// Set `host`; the rest starts as zero.
typedef struct {
    const EngineHost *host;
    bool has_any; // some launch has skipped blocks
    // The arguments of launches, and the sizes of allocations, from before the host saw any
    // incomplete data. A launch whose path depends on any other number is marked.
    Map sound_numbers;
} IncompleteData;

// The host reads, writes or sets these bytes, or copies them on the device.
void incomplete_read(IncompleteData *data, const Allocation *from, uint64_t offset, uint64_t size);
void incomplete_write(const IncompleteData *data, Allocation *to, uint64_t offset, uint64_t size);
void incomplete_set(const IncompleteData *data, Allocation *to, uint64_t offset, uint64_t size);
void incomplete_copy(IncompleteData *data, Allocation *to, uint64_t to_offset,
                     const Allocation *from, uint64_t from_offset, uint64_t size);

// Before a launch. Its `flags` are NULL if nothing is or can become incomplete. Sets the
// launch's `mutes_assertions`.
Suspects incomplete_begin_launch(IncompleteData *data, LaunchState *launch);
// Removes what may rest on suspect values. If that stopped the launch, it becomes LAUNCH_ABANDONED.
void incomplete_withhold(const IncompleteData *data, const Suspects *suspects,
                         LaunchResults *results, Footprint *footprint);
// After the launch is in the reel. Frees the suspects.
void incomplete_end_launch(IncompleteData *data, Suspects *suspects, ReelLaunch *record);
void incomplete_free(IncompleteData *data);

#endif
