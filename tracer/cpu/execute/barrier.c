// Block barriers: __syncthreads, its forms that count or vote, and the numbered ones of PTX.
#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/splits.h"
#include "tracer/cpu/state/registers.h"
#include "tracer/isa/collective.h"

#include <string.h>

// A barrier with a thread count counts whole warps. No barrier waits for threads that have exited.
static bool is_complete(const Block *block, const Barrier *barrier) {
    uint32_t counted = 0, absent = 0;
    for (uint32_t i = 0; i < block->launch->warp_count; i++) {
        uint32_t missing = block->warps[i].live & ~barrier->arrived[i];
        counted += barrier->arrived[i] && !missing ? WARP_SIZE : 0;
        absent |= missing;
    }
    return !absent || (barrier->expected && counted >= barrier->expected);
}

static void write_vote_result(Warp *warp, WarpSplit split, const Barrier *barrier) {
    const Instruction *instruction = &warp->launch->code[split.pc];
    uint64_t result =
        collective_barrier_result(instruction->mode, barrier->votes, barrier->threads);
    EACH_LANE(lane, split.mask) {
        register_write(warp, instruction->destinations[0], lane, result);
    }
    register_tag(warp, instruction->destinations[0], split.mask, 0);
    // The votes come from other warps, as if through memory.
    hangs_note_input(warp);
    warp->block->memory_version++;
}

static void release_warp(Warp *warp, const Barrier *barrier) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < warp->waiting.count; i++) {
        WarpSplit split = warp->waiting.items[i];
        WarpSplit going = {split.pc, split.mask & barrier->waiting[warp->index], split.depth};
        if (going.mask && warp->launch->code[split.pc].mode != MODE_NONE)
            write_vote_result(warp, going, barrier);
        splits_add(&warp->ready, (WarpSplit){split.pc + 1, going.mask, split.depth});
        if ((split.mask &= ~going.mask))
            warp->waiting.items[kept++] = split;
    }
    warp->waiting.count = kept;
}

static void open_if_complete(Block *block, uint32_t number) {
    Barrier *barrier = &block->barriers[number];
    if (!is_complete(block, barrier))
        return;
    uint32_t warps = 0;
    for (uint32_t i = 0; i < block->launch->warp_count; i++) {
        warps |= barrier->waiting[i] ? lane_bit(i) : 0;
        release_warp(&block->warps[i], barrier);
    }
    checks_barrier(block, warps);
    storage_survey(block->shared);
    trace_step(block->trace);
    block->barriers_passed++;
    block->open_barriers &= ~lane_bit(number);
}

void barrier_arrive(Warp *warp, WarpSplit split) {
    Block *block = warp->block;
    const Instruction *instruction = &warp->launch->code[split.pc];
    uint32_t lane = lanes_first(split.mask);
    uint32_t number = barrier_number(warp, split.pc, lane);
    Barrier *barrier = &block->barriers[number];
    trace_mark(block->trace, warp->index, split.pc, split.mask, 0);
    if (!lanes_have(block->open_barriers, number)) {
        memset(barrier->arrived, 0, sizeof barrier->arrived);
        memset(barrier->waiting, 0, sizeof barrier->waiting);
        barrier->threads = barrier->votes = 0;
        barrier->expected = (uint32_t)register_read(warp, instruction->sources[1], lane);
        barrier->first = thread_site(warp, split.pc, lane);
        block->open_barriers |= lane_bit(number);
    }
    barrier->arrived[warp->index] |= split.mask;
    barrier->threads += lanes_count(split.mask);
    if (instruction->mode != MODE_NONE) {
        undefined_use(warp, split.pc, instruction->sources[2], split.mask, USE_BRANCH);
        barrier->votes += lanes_count(source_mask(warp, instruction, 2) & split.mask);
    }
    if (instruction->flags & FLAG_ARRIVE) {
        splits_add(&warp->ready, (WarpSplit){split.pc + 1, split.mask, split.depth});
    } else {
        barrier->waiting[warp->index] |= split.mask;
        splits_add(&warp->waiting, split);
    }
    if (barrier->expected || barrier->threads >= block->live_threads)
        open_if_complete(block, number);
}

void barrier_review(Block *block) {
    EACH_LANE(number, block->live_threads ? block->open_barriers : 0) {
        open_if_complete(block, number);
    }
}
