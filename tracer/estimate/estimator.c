// Takes the events of a launch: starts and ends its blocks' clocks, and adds each access to the
// totals and the samples.
#include "tracer/base/numbers.h"
#include "tracer/estimate/state.h"

#include <assert.h>

// A barrier takes this much longer for each warp that it releases.
#define BARRIER_CYCLES_PER_WARP 2

Estimator *estimator_new(const GpuModel *model, const MachineCode *code, LaunchShape shape) {
    Estimator *estimator = alloc_zeroed(1, sizeof *estimator);
    *estimator =
        (Estimator){model, code, shape, .warp_count = (shape.threads + WARP_SIZE - 1) / WARP_SIZE};
    estimator->registers =
        (uint32_t)smaller(code->registers, model_most_registers(model, shape.threads));
    estimator->occupancy =
        model_occupancy(model, shape.threads, shape.shared_bytes, estimator->registers);
    estimator->occupancy.blocks =
        shape.is_serial ? 1 : (uint32_t)larger(estimator->occupancy.blocks, 1);
    uint64_t sm_count = shape.is_serial ? 1 : model->sm_count;
    estimator->sms_used = (uint32_t)smaller(shape.blocks, sm_count);
    estimator->slot_count = smaller(shape.blocks, sm_count * estimator->occupancy.blocks);
    estimator->sites = alloc_zeroed(code->program->instructions.count, sizeof(SiteTotals));
    estimator->sm_sample = sm_sample_new(shape.blocks, estimator->warp_count, estimator->sms_used,
                                         estimator->occupancy.blocks);
    estimator->waits = code->reads_flags || code->acquires ? waits_new() : NULL;
    return estimator;
}

// The engine may hold more blocks than the GPU would. Those get places of their own.
static uint32_t take_slot(Estimator *estimator) {
    if (estimator->slots.count >= estimator->slot_count && estimator->free_slots.count > 0)
        return heap_pop(&estimator->free_slots).number;
    (void)LIST_ADD(estimator->slots);
    return (uint32_t)estimator->slots.count - 1;
}

BlockPlace estimator_admit(Estimator *estimator, const BlockTotals *block) {
    BlockPlace place = {.slot = take_slot(estimator)};
    place.start = estimator->slots.items[place.slot];
    // Time spent waiting to be handed out is no part of the path: see UNIT_BLOCKS.
    double idle = greater(estimator->next_start - place.start.now, 0);
    place.start.now += idle;
    place.start.idle += idle;
    estimator->next_start =
        place.start.now +
        ns_to_cycles(estimator->model, 1 / estimator->model->timing.blocks_per_ns);
    sm_sample_keep(&estimator->sm_sample, block->index, block->sample);
    return place;
}

void estimator_block_begin(Estimator *estimator, BlockClock *block, uint64_t index,
                           EstimateBatch *batch) {
    assert(index < estimator->shape.blocks);
    SampledWarp *sample = sm_sample_open(&estimator->sm_sample, index);
    block->estimator = estimator;
    block->code = estimator->code;
    block->index = index;
    block->batch = batch;
    block->sites = batch ? batch->sites : estimator->sites;
    block->totals = (BlockTotals){index, .sample = sample};
    block->handovers = block->polled_flag = 0;
    block->first_cas_loop.pc = PTX_NONE;
    for (uint32_t warp = 0; warp < estimator->warp_count; warp++)
        block->warps[warp] = (WarpClock){.sample = sample ? &sample[warp] : NULL};
    if (batch)
        batch->l2.shift = estimator->l2_sample.shift;
    else
        block->place = estimator_admit(estimator, &block->totals);
}

bool estimator_may_wait(const Estimator *estimator, uint32_t pc, uint32_t mask) {
    return estimator->waits && waits_concern(estimator->code, pc, mask);
}

void estimator_run_bursts(BlockClock *block, WarpClock *clock, uint32_t pc) {
    const BurstRange *range = &block->code->basic_blocks[pc];
    if (clock->sample &&
        !sampled_warp_add_basic_block(clock->sample, pc, clock->time.now - clock->time.waits,
                                      clock->time.memory))
        clock->sample = NULL;
    for (uint32_t i = 0; i < range->count; i++)
        clock_run(&clock->time, &clock->board, &clock->loads_due,
                  &block->code->bursts.items[range->first + i]);
}

// How often a warp spins depends on the order in which the engine runs things. The time that it
// waits comes from the flag, in waits.c.
static void forget_spin(WarpClock *clock, const WarpAccess *access) {
    if (!access->spins || clock->last_poll.now == 0)
        return;
    clock->time = clock->last_poll;
    clock->loads_due = 0;
    if (clock->sample)
        clock->sample->steps.count = clock->steps_at_last_poll;
}

// For a request that goes beyond the SM at `time`. Returns the turns that an atomic takes.
static uint32_t add_traffic(BlockClock *block, const WarpAccess *access,
                            const MemoryRequest *request, double time) {
    Estimator *estimator = block->estimator;
    SiteTotals *site = &block->sites[access->pc];
    Atomics **atomics = block->batch ? &block->batch->atomics : &estimator->atomics;
    uint32_t turns =
        request->kind == REQUEST_ATOMIC ? atomics_add(atomics, block->code, access) : 0;
    block->totals.bytes += request->bytes;
    site->kind = request->kind;
    site->lines += request->line_count;
    site->sectors += request->sector_count;
    site->home_sectors[access->home] += request->sector_count;
    site->atomic_turns += turns;
    if (block->batch)
        l2_batch_add(&block->batch->l2, request, access->pc, (uint32_t)block->index, time);
    else
        l2_sample_add(&estimator->l2_sample, request, access->pc, (uint32_t)block->index,
                      time + block->place.start.now);
    return turns;
}

static void add_draw(BlockTotals *block, double now) {
    block->first_draw = block->draws++ ? block->first_draw : now;
    block->last_draw = greater(block->last_draw, now);
}

uint64_t estimator_access(BlockClock *block, uint32_t warp, const WarpAccess *access,
                          uint64_t span) {
    const MachineOp *op = &block->code->ops[access->pc];
    WarpClock *clock = &block->warps[warp];
    LineTouch lines[MAX_REQUEST_LINES];
    MemoryRequest room;
    room.lines = lines;
    const MemoryRequest *request = request_describe(&room, block, warp, access);
    double issued = clock->time.now;
    if (!estimator_add_request(block, warp, access->pc, request))
        return span;
    if (op->wait_role == WAIT_DRAWS && access->mask & ~access->unchanged)
        add_draw(&block->totals, issued);
    double earlier = block->code->bursts.items[op->burst].cycles_to_end;
    uint32_t turns = request->kind == REQUEST_ON_CHIP
                         ? 0
                         : add_traffic(block, access, request, clock->time.now - earlier);
    bool is_visible = access->space == SPACE_GLOBAL || access->space == SPACE_SHARED;
    if (op->wait_role != WAIT_NONE)
        forget_spin(clock, access);
    if (is_visible && estimator_may_wait(block->estimator, access->pc, access->mask))
        span = waits_access(block, warp, access, span, turns, earlier);
    if (op->wait_role != WAIT_NONE) {
        clock->last_poll = clock->time;
        clock->steps_at_last_poll = clock->sample ? clock->sample->steps.count : 0;
    }
    return span;
}

static PathTime latest_warp(const BlockClock *block) {
    const WarpClock *latest = block->warps;
    for (uint32_t warp = 1; warp < block->estimator->warp_count; warp++)
        latest = block->warps[warp].time.now > latest->time.now ? &block->warps[warp] : latest;
    return latest->time;
}

double barrier_cycles(const Estimator *estimator) {
    return estimator->model->timing.barrier_latency +
           BARRIER_CYCLES_PER_WARP * estimator->warp_count;
}

void estimator_barrier(BlockClock *block) {
    PathTime time = latest_warp(block);
    time.now += barrier_cycles(block->estimator);
    block->totals.barriers++;
    for (uint32_t warp = 0; warp < block->estimator->warp_count; warp++) {
        block->warps[warp].time = time;
        block->warps[warp].last_poll.now = 0;
        if (block->warps[warp].sample)
            sampled_warp_add_barrier(block->warps[warp].sample);
    }
}

static void add_to_spread(Spread *spread, double value) {
    *spread = (Spread){spread->sum + value, spread->sum_of_squares + value * value,
                       greater(spread->most, value)};
}

void estimator_retire(Estimator *estimator, BlockPlace place, const BlockTotals *block) {
    PathTime start = place.start, length = block->length;
    PathTime end = {start.now + length.now, start.memory + length.memory,
                    start.conflicts + length.conflicts, start.waits + length.waits, start.idle};
    if (end.now >= estimator->end.now)
        estimator->end = end;
    end.now += estimator->model->timing.block_latency;
    estimator->sum.now += length.now + estimator->model->timing.block_latency;
    estimator->sum.memory += length.memory;
    estimator->sum.conflicts += length.conflicts;
    estimator->sum.waits += length.waits;
    estimator->slots.items[place.slot] = end;
    heap_push(&estimator->free_slots, (Due){end.now, place.slot});
    add_to_spread(&estimator->issue_cycles, block->issue_cycles);
    add_to_spread(&estimator->l1_cycles, block->l1_cycles);
    estimator->most_bytes = larger(estimator->most_bytes, block->bytes);
    JobQueue *queue = &estimator->queue;
    queue->all_draws += block->draws;
    if (block->draws > queue->most_draws)
        *queue = (JobQueue){queue->all_draws, block->draws, block->barriers,
                            block->last_draw - block->first_draw};
}

void estimator_block_end(BlockClock *block) {
    for (uint32_t warp = 0; block->totals.sample && warp < block->estimator->warp_count; warp++) {
        const WarpClock *clock = &block->warps[warp];
        if (clock->sample)
            sampled_warp_end(clock->sample, clock->time.now - clock->time.waits,
                             clock->time.memory);
    }
    block->totals.length = latest_warp(block);
    EstimateBatch *batch = block->batch;
    if (batch)
        *LIST_ADD(batch->blocks) = (BatchedBlock){block->totals, batch->l2.events.count};
    else
        estimator_retire(block->estimator, block->place, &block->totals);
}
