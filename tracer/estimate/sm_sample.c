#include "tracer/estimate/sm_sample.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"

#include <stdlib.h>

// With fewer SMs in use, the sample is a large part of the launch, so it gets less room.
enum { MAX_WAVES = 8, MANY_SMS = 32 };

SmSample sm_sample_new(uint64_t blocks, uint32_t warp_count, uint32_t sms, uint32_t blocks_per_sm) {
    uint64_t own_blocks = (blocks + sms - 1) / sms;
    SmSample sample = {.warp_count = warp_count, .sms = sms, .blocks_per_sm = blocks_per_sm};
    sample.waves = (own_blocks + blocks_per_sm - 1) / blocks_per_sm;
    sample.kept_waves = smaller(sample.waves, MAX_WAVES);
    sample.block_count = smaller(own_blocks, sample.kept_waves * blocks_per_sm);
    sample.blocks = alloc_zeroed(sample.block_count, sizeof *sample.blocks);
    sample.warp_room = LIMIT_SM_SAMPLE_STEPS / MANY_SMS * smaller(sms, MANY_SMS) /
                       (sample.block_count * warp_count);
    return sample;
}

void sm_sample_drop(const SmSample *sample, SampledWarp *warps) {
    for (uint32_t i = 0; warps && i < sample->warp_count; i++) {
        free(warps[i].steps.items);
        free(warps[i].lines.items);
    }
    free(warps);
}

void sm_sample_free(SmSample *sample) {
    for (size_t i = 0; i < sample->block_count; i++)
        sm_sample_drop(sample, sample->blocks[i].warps);
    free(sample->blocks);
}

// When only some blocks run, the SM gets those, in whole waves if there are enough.
static SampledBlock *place_among_chosen(const SmSample *sample, uint64_t index) {
    const ChosenBlock *chosen = block_sample_find(sample->launch, index);
    size_t count = sample->launch->blocks.count - sample->launch->fixed_count;
    count -= count > sample->blocks_per_sm ? count % sample->blocks_per_sm : 0;
    return chosen && chosen->rank < smaller(count, sample->block_count)
               ? &sample->blocks[chosen->rank]
               : NULL;
}

// NULL if the block is not in the sample.
static SampledBlock *place_of(const SmSample *sample, uint64_t index) {
    if (sample->launch)
        return place_among_chosen(sample, index);
    if (index % sample->sms != 0)
        return NULL;
    uint64_t position = index / sample->sms, wave = position / sample->blocks_per_sm;
    uint64_t stride = sample->waves / sample->kept_waves;
    if (wave % stride != 0 || wave / stride >= sample->kept_waves)
        return NULL;
    return &sample
                ->blocks[wave / stride * sample->blocks_per_sm + position % sample->blocks_per_sm];
}

SampledWarp *sm_sample_open(const SmSample *sample, uint64_t index) {
    if (!place_of(sample, index))
        return NULL;
    SampledWarp *warps = alloc_zeroed(sample->warp_count, sizeof *warps);
    for (uint32_t i = 0; i < sample->warp_count; i++)
        warps[i].room = sample->warp_room;
    return warps;
}

void sm_sample_keep(SmSample *sample, uint64_t index, SampledWarp *warps) {
    if (warps)
        *place_of(sample, index) = (SampledBlock){index, warps};
}

bool sampled_warp_add_basic_block(SampledWarp *warp, uint32_t pc, double now, double memory) {
    if (warp->steps.count + warp->lines.count / SECTORS_PER_LINE >= warp->room) {
        sampled_warp_end(warp, now, memory);
        return false;
    }
    *LIST_PUSH(warp->steps) = (WarpStep){STEP_BASIC_BLOCK, .pc = pc};
    return true;
}

void sampled_warp_add_access(SampledWarp *warp, uint32_t pc, uint32_t burst,
                             const MemoryRequest *request) {
    WarpStep *step = LIST_PUSH(warp->steps);
    for (; step > warp->steps.items && step[-1].kind == STEP_ACCESS && step[-1].burst > burst;
         step--)
        step[0] = step[-1];
    *step = (WarpStep){STEP_ACCESS,
                       (uint8_t)request->kind,
                       (uint16_t)request->line_count,
                       pc,
                       burst,
                       (uint32_t)warp->lines.count,
                       request->l1_cycles,
                       request->constant_cycles,
                       request->delay_cycles};
    for (uint32_t i = 0; i < request->line_count; i++)
        *LIST_PUSH(warp->lines) = request->lines[i];
}

// A full warp either ends at its next basic block, or has exited and needs no more.
void sampled_warp_add_barrier(SampledWarp *warp) {
    if (warp->steps.count < warp->room)
        *LIST_PUSH(warp->steps) = (WarpStep){.kind = STEP_BARRIER};
}

// A warp that has exited does not wait at the barriers that the others pass later.
void sampled_warp_end(SampledWarp *warp, double now, double memory) {
    while (warp->steps.count > 0 && warp->steps.items[warp->steps.count - 1].kind == STEP_BARRIER)
        warp->steps.count--;
    warp->end = now;
    warp->memory = memory;
}
