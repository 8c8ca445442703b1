// Keeps what the warps of one SM do, for sm_replay.c. The SM gets every Nth block, where N is the
// number of SMs in use. Of a long launch only some waves are kept, spread evenly, and of a long
// warp only its start.
#ifndef WARPREEL_ESTIMATE_SM_SAMPLE_H
#define WARPREEL_ESTIMATE_SM_SAMPLE_H

#include "tracer/base/alloc.h"
#include "tracer/estimate/request.h"
#include "tracer/model/block_sample.h"

typedef enum { STEP_BASIC_BLOCK, STEP_ACCESS, STEP_BARRIER } WarpStepKind;

// The accesses of a basic block follow it, in the order of their bursts.
typedef struct {
    uint8_t kind;    // WarpStepKind
    uint8_t request; // RequestKind
    uint16_t line_count;
    uint32_t pc, burst, first_line;
    float l1_cycles, constant_cycles, delay_cycles;
} WarpStep;

typedef struct {
    LIST(WarpStep) steps;
    LIST(LineTouch) lines;
    size_t room; // for steps and lines together
    // Its clock, and the part of that which it waited for loads, where the steps end.
    double end, memory;
} SampledWarp;

typedef struct {
    uint64_t index;
    SampledWarp *warps;
} SampledBlock;

typedef struct {
    SampledBlock *blocks;
    size_t block_count;
    uint32_t warp_count, sms, blocks_per_sm;
    uint64_t waves, kept_waves;
    size_t warp_room;
    const BlockSample *launch; // the blocks that run, if not all do
} SmSample;

SmSample sm_sample_new(uint64_t blocks, uint32_t warp_count, uint32_t sms, uint32_t blocks_per_sm);
void sm_sample_free(SmSample *sample);
// Returns empty warps for a block, or NULL if it is not in the sample.
SampledWarp *sm_sample_open(const SmSample *sample, uint64_t index);
// Each of these takes over what sm_sample_open returned.
void sm_sample_keep(SmSample *sample, uint64_t index, SampledWarp *warps);
void sm_sample_drop(const SmSample *sample, SampledWarp *warps);

// Returns false, and notes the warp's clock as its end, if there is no room.
bool sampled_warp_add_basic_block(SampledWarp *warp, uint32_t pc, double now, double memory);
void sampled_warp_add_access(SampledWarp *warp, uint32_t pc, uint32_t burst,
                             const MemoryRequest *request);
void sampled_warp_add_barrier(SampledWarp *warp);
// For a warp that has ended with room to spare.
void sampled_warp_end(SampledWarp *warp, double now, double memory);

#endif
