// After the launch: from the totals and the two samples to its bounds and its time.
//
// Each unit's total gives a least time, and so does the critical path. The launch takes longer
// than the greatest of those, by how badly they overlap. The replay of one SM measures that.
#include "tracer/base/numbers.h"
#include "tracer/estimate/state.h"
#include "tracer/model/memory_cost.h"

#include <math.h>
#include <stdlib.h>

// The units of one part do the same work, one after another.
typedef enum { PART_SCHEDULERS, PART_SM_MEMORY, PART_CARD_MEMORY, PART_BLOCKS, PART_COUNT } Part;

static const struct {
    Bound bound;
    Part part;
    bool is_shared; // by all SMs
} UNITS[UNIT_PATH] = {
    [PIPE_ISSUE] = {BOUND_ISSUE, PART_SCHEDULERS, false},
    [PIPE_FMA] = {BOUND_ISSUE, PART_SCHEDULERS, false},
    [PIPE_ALU] = {BOUND_ISSUE, PART_SCHEDULERS, false},
    [PIPE_FP64] = {BOUND_FP64, PART_SCHEDULERS, false},
    [PIPE_SPECIAL] = {BOUND_SPECIAL, PART_SCHEDULERS, false},
    [PIPE_TENSOR] = {BOUND_TENSOR, PART_SCHEDULERS, false},
    [UNIT_L1] = {BOUND_L1, PART_SM_MEMORY, false},
    [UNIT_CONSTANT] = {BOUND_CONSTANT, PART_SM_MEMORY, false},
    [UNIT_PORT] = {BOUND_L2, PART_CARD_MEMORY, false},
    [UNIT_L2] = {BOUND_L2, PART_CARD_MEMORY, true},
    [UNIT_DRAM] = {BOUND_DRAM, PART_CARD_MEMORY, true},
    [UNIT_ATOMICS] = {BOUND_ATOMICS, PART_CARD_MEMORY, true},
    [UNIT_BLOCKS] = {BOUND_BLOCKS, PART_BLOCKS, true},
};

typedef struct {
    Estimator *estimator;
    size_t count; // of instructions
    DramTraffic *traffic;
    SmReplay replay;
    double (*site_cycles)[UNIT_PATH]; // by pc, summed over all SMs
    double units[UNIT_COUNT];         // cycles of the busiest SM
    double bounds[BOUND_COUNT];       // cycles
    double link_bytes[2];             // to the host and from it, which do not compete
    LaunchEstimate out;               // until the end, `site_ns` has weights within each bound
} Totals;

static uint64_t whole(double value) {
    return (uint64_t)(value + 0.5);
}

static void add_instructions(Totals *totals, const BasicBlockCounts *counts) {
    const MachineCode *code = totals->estimator->code;
    BasicBlockCounts executed = {0};
    double flops = 0, double_flops = 0, tensor_flops = 0;
    for (size_t pc = 0; pc < totals->count; pc++) {
        const MachineOp *op = &code->ops[pc];
        if (code->program->instructions.items[pc].flags & FLAG_STARTS_BASIC_BLOCK)
            executed = counts[pc];
        double warps = (double)executed.warps;
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            totals->site_cycles[pc][pipe] = warps * op->cycles[pipe] / SM_SCHEDULERS;
        totals->site_cycles[pc][UNIT_L1] = warps * op->l1_cycles;
        totals->out.site_ns[pc][BOUND_DEPENDENCES] = warps * op->latency;
        flops += (double)executed.lanes * op->flops;
        double_flops += op->cycles[PIPE_FP64] > 0 ? (double)executed.lanes * op->flops : 0;
        tensor_flops += op->cycles[PIPE_TENSOR] > 0 ? (double)executed.lanes * op->flops : 0;
    }
    totals->out.estimate.flops = whole(flops);
    totals->out.estimate.double_flops = whole(double_flops);
    totals->out.estimate.tensor_flops = whole(tensor_flops);
}

// An instruction that the replay never came to is taken to miss in L1. None can hit there for a
// sector that no access touched before.
static void add_accesses(Totals *totals, size_t pc) {
    const Estimator *estimator = totals->estimator;
    const SiteTotals *site = &estimator->sites[pc];
    const SiteReplay *replayed = &totals->replay.sites[pc];
    const DramTraffic *traffic = &totals->traffic[pc];
    ReelEstimate *estimate = &totals->out.estimate;
    double *cycles = totals->site_cycles[pc];
    double lines = (double)site->lines, sectors = (double)site->sectors;
    if (replayed->sectors > 0) {
        sectors = lesser(greater(sectors * replayed->missed_sectors / replayed->sectors,
                                 site->kind == REQUEST_READ
                                     ? greater(traffic->first_sectors, traffic->missed_sectors)
                                     : 0),
                         sectors);
        lines = lesser(lines * replayed->missed_lines / replayed->lines, sectors);
    }
    double link_bytes = site->home_sectors[HOME_PINNED]
                            ? sectors * SECTOR_BYTES * (double)site->home_sectors[HOME_PINNED] /
                                  (double)site->sectors
                            : 0;
    totals->link_bytes[request_only_reads(site->kind)] += link_bytes;
    totals->out.site_ns[pc][BOUND_LINK] = link_bytes;
    estimate->link_bytes += whole(link_bytes);
    estimate->managed_bytes += site->home_sectors[HOME_MANAGED] * SECTOR_BYTES;
    estimate->atomic_sectors += site->kind == REQUEST_ATOMIC ? site->sectors : 0;
    cycles[UNIT_L1] += site->l1_cycles;
    cycles[UNIT_CONSTANT] = site->constant_cycles;
    cycles[UNIT_PORT] = port_cycles(estimator, site->kind, lines, sectors);
    cycles[UNIT_L2] = l2_cycles(estimator, site->kind, lines, sectors);
    cycles[UNIT_DRAM] = dram_cycles(estimator, traffic);
    cycles[UNIT_ATOMICS] = site->atomic_cycles;
    if (request_only_reads(site->kind)) {
        estimate->l1_read_sectors += site->sectors;
        sectors *= 1 - traffic->merged_part;
        estimate->l2_read_sectors += whole(sectors);
        estimate->l2_read_hits +=
            whole(sectors) - smaller(whole(traffic->missed_sectors), whole(sectors));
    }
    if (!opcode_has(estimator->code->program->instructions.items[pc].opcode, OPCODE_WRITES))
        estimate->loaded_bytes += site->bytes;
    estimate->l2_write_sectors += site->kind == REQUEST_WRITE ? whole(sectors) : 0;
    estimate->dram_read_bytes += whole(traffic->read_bytes);
    estimate->dram_write_bytes += whole(traffic->written_bytes);
    estimate->footprint_bytes += whole(traffic->first_sectors) * SECTOR_BYTES;
    totals->out.site_ns[pc][BOUND_LATENCY] = replayed->stall_cycles;
    totals->out.site_ns[pc][BOUND_WAITS] = site->wait_cycles;
}

// The engine runs a block until it ends, so the first one takes every job from a queue that all
// would share on a GPU. Returns by what factor sharing them shortens the path: 1 with no queue.
static double queue_speedup(const Estimator *estimator, uint64_t blocks) {
    const JobQueue *queue = &estimator->queue;
    uint64_t others = (estimator->shape.blocks - 1) * estimator->warp_count;
    if (queue->most_draws <= 2 * (uint64_t)estimator->warp_count ||
        queue->all_draws - queue->most_draws > others ||
        queue->all_draws - queue->most_draws < estimator->shape.blocks - 1)
        return 1;
    bool is_by_block = queue->barriers + 1 >= queue->most_draws;
    double takers =
        (double)smaller(queue->most_draws, blocks * (is_by_block ? 1 : estimator->warp_count));
    return estimator->end.now / (estimator->end.now - queue->cycles + queue->cycles / takers);
}

// The part of a total that the busiest SM gets. It has a whole number of blocks. Those that it
// holds at once were handed out with no regard to their weight, so they are like a random draw.
static double busiest_share(const Estimator *estimator, const Spread *spread) {
    double blocks = (double)estimator->shape.blocks, own = ceil(blocks / estimator->sms_used);
    if (spread->sum == 0 || queue_speedup(estimator, estimator->slot_count) > 2)
        return own / blocks;
    double mean = spread->sum / blocks;
    double variance = greater(spread->sum_of_squares / blocks - mean * mean, 0);
    // The greatest of n draws is about 0.9 times the root of log2(n) deviations above their mean.
    double deviations = 0.9 * sqrt(ilogb(estimator->sms_used));
    double load =
        own * mean + deviations * sqrt(variance * lesser(own, estimator->occupancy.blocks));
    return lesser(greater(lesser(load, own * spread->most), spread->most) / spread->sum, 1);
}

static void sum_units(Totals *totals) {
    const Estimator *estimator = totals->estimator;
    double of_issue = busiest_share(estimator, &estimator->issue_cycles);
    double of_l1 = busiest_share(estimator, &estimator->l1_cycles), *units = totals->units;
    for (Unit unit = 0; unit < UNIT_BLOCKS; unit++) {
        for (size_t pc = 0; pc < totals->count; pc++)
            units[unit] += totals->site_cycles[pc][unit];
        bool follows_l1 = unit == UNIT_L1 || unit == UNIT_PORT;
        units[unit] *= UNITS[unit].is_shared ? 1.0 / estimator->sms_used
                       : follows_l1          ? of_l1
                                             : of_issue;
    }
    units[UNIT_BLOCKS] = ns_to_cycles(estimator->model, (double)estimator->shape.blocks /
                                                            estimator->model->timing.blocks_per_ns);
}

// The critical path, without the waits for other warps. It is at least the blocks' mean.
static PathTime own_path(const Totals *totals) {
    const Estimator *estimator = totals->estimator;
    PathTime last = estimator->end, sum = estimator->sum;
    double speedup = queue_speedup(estimator, estimator->slot_count),
           slots = (double)estimator->slot_count;
    double factor = totals->replay.memory_factor;
    PathTime longest = {(last.now - last.waits - last.idle + (factor - 1) * last.memory) / speedup,
                        .memory = factor * last.memory / speedup,
                        .conflicts = last.conflicts / speedup};
    PathTime mean = {(sum.now - sum.waits + (factor - 1) * sum.memory) / slots -
                         estimator->model->timing.block_latency,
                     .memory = factor * sum.memory / slots, .conflicts = sum.conflicts / slots};
    return longest.now > mean.now || speedup > 2 ? longest : mean;
}

// The same for the part of the sample that was kept.
static double sampled_path(const Totals *totals) {
    const Estimator *estimator = totals->estimator;
    const SmSample *sample = &estimator->sm_sample;
    double longest = 0, sum = 0, between = estimator->model->timing.block_latency;
    for (const SampledBlock *block = sample->blocks; block < sample->blocks + sample->block_count;
         block++) {
        double cycles = 0;
        for (uint32_t i = 0; block->warps && i < sample->warp_count; i++)
            cycles = greater(cycles, block->warps[i].end + (totals->replay.memory_factor - 1) *
                                                               block->warps[i].memory);
        longest = greater(longest, cycles);
        sum += block->warps ? cycles + between : 0;
    }
    return greater(longest, sum / sample->blocks_per_sm - between);
}

// A little more than the greatest, and more so if others are close to it.
static double smooth_maximum(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * values[i] * values[i] * values[i];
    return sqrt(sqrt(sum));
}

// The replay's units never get in each other's way, but real ones do: a warp that is held up at one
// has no work for the others.
static double with_interference(const Totals *totals) {
    double parts[PART_COUNT] = {0}, greatest = 0, squares = 0;
    for (Unit unit = 0; unit < UNIT_PATH; unit++)
        parts[UNITS[unit].part] = greater(parts[UNITS[unit].part], totals->units[unit]);
    for (Part part = 0; part < PART_COUNT; part++) {
        greatest = greater(greatest, parts[part]);
        squares += parts[part] * parts[part];
    }
    return greatest +
           totals->estimator->model->timing.interference * (squares / greatest - greatest);
}

static void share_units(Totals *totals) {
    for (Unit unit = 0; unit < UNIT_PATH; unit++) {
        Bound bound = UNITS[unit].bound;
        if (totals->units[unit] <= totals->bounds[bound])
            continue;
        totals->bounds[bound] = totals->units[unit];
        for (size_t pc = 0; pc < totals->count; pc++)
            totals->out.site_ns[pc][bound] = totals->site_cycles[pc][unit];
    }
}

// The parts of the path follow each other, so the greatest stands for all of it.
static void share_path(Totals *totals, PathTime path) {
    double *bounds = totals->bounds, parts[BOUND_COUNT] = {0};
    parts[BOUND_LATENCY] = path.memory;
    parts[BOUND_DEPENDENCES] = path.now - path.memory - path.conflicts;
    parts[bounds[BOUND_CONSTANT] > bounds[BOUND_L1] ? BOUND_CONSTANT : BOUND_L1] = path.conflicts;
    Bound greatest = BOUND_DEPENDENCES;
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        greatest = parts[bound] > parts[greatest] ? bound : greatest;
    parts[greatest] = path.now;
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        bounds[bound] = greater(bounds[bound], parts[bound]);
}

// Returns the cycles of the critical path with its waits for flags. They stand for all of it if
// they are the greater part.
static double share_waits(Totals *totals, double own_cycles) {
    Estimator *estimator = totals->estimator;
    const PathTime *end = &estimator->end;
    double cycles =
        estimator->sum.waits > 0 ? end->now + (totals->replay.memory_factor - 1) * end->memory : 0;
    double *bound = &totals->bounds[BOUND_WAITS];
    *bound = cycles > 2 * own_cycles ? cycles : lesser(greater(cycles - own_cycles, 0), end->waits);
    LockQueue lock = waits_finish(estimator);
    for (size_t pc = 0; lock.cycles > *bound && pc < totals->count; pc++)
        totals->out.site_ns[pc][BOUND_WAITS] = pc == lock.pc;
    *bound = greater(*bound, lock.cycles);
    totals->out.lock_span = lock.span;
    return cycles;
}

// Returns the launch's cycles.
static double find_bounds(Totals *totals) {
    PathTime path = own_path(totals);
    totals->units[UNIT_PATH] = path.now;
    totals->replay.busy[UNIT_PATH] = sampled_path(totals);
    share_units(totals);
    share_path(totals, path);
    const GpuModel *model = totals->estimator->model;
    totals->bounds[BOUND_LINK] = ns_to_cycles(
        model, greater(totals->link_bytes[0], totals->link_bytes[1]) / model->host.pinned_gb_per_s);
    double sampled = smooth_maximum(totals->replay.busy, UNIT_COUNT);
    double overlap = sampled > 0 ? totals->replay.cycles / sampled : 1;
    double cycles =
        greater(overlap * smooth_maximum(totals->units, UNIT_COUNT), with_interference(totals));
    cycles = greater(cycles, share_waits(totals, path.now));
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        cycles = greater(cycles, totals->bounds[bound]);
    return cycles;
}

static void write_times(Totals *totals, double cycles) {
    const GpuModel *model = totals->estimator->model;
    ReelEstimate *estimate = &totals->out.estimate;
    double cycle_ns = 1 / ns_to_cycles(model, 1);
    totals->bounds[BOUND_LAUNCH] = ns_to_cycles(model, model->timing.launch_ns);
    estimate->ns = larger(whole((cycles + totals->bounds[BOUND_LAUNCH]) * cycle_ns), 1);
    for (Bound bound = 0; bound < BOUND_COUNT; bound++) {
        double ns = totals->bounds[bound] * cycle_ns, weights = 0;
        estimate->bound_ns[bound] = whole(ns);
        if (totals->bounds[bound] > totals->bounds[estimate->limited_by])
            estimate->limited_by = bound;
        for (size_t pc = 0; pc < totals->count; pc++)
            weights += totals->out.site_ns[pc][bound];
        for (size_t pc = 0; weights > 0 && pc < totals->count; pc++)
            totals->out.site_ns[pc][bound] *= ns / weights;
    }
}

static void write_occupancy(const Estimator *estimator, ReelEstimate *estimate) {
    uint64_t blocks = (estimator->shape.blocks + estimator->sms_used - 1) / estimator->sms_used;
    estimate->registers = estimator->registers;
    estimate->blocks_per_sm = estimator->occupancy.blocks;
    estimate->sms_used = estimator->sms_used;
    estimate->resident_warps =
        (uint32_t)smaller(blocks, estimate->blocks_per_sm) * estimator->warp_count;
    estimate->occupancy_limit =
        blocks < estimate->blocks_per_sm ? OCCUPANCY_GRID : estimator->occupancy.limit;
}

static DramTraffic *find_traffic(Estimator *estimator, size_t count) {
    if (estimator->scaled.traffic) {
        free(estimator->l2_sample.events.items);
        return estimator->scaled.traffic;
    }
    DramTraffic *traffic = alloc_zeroed(count, sizeof *traffic);
    for (size_t pc = 0; pc < count; pc++)
        traffic[pc].sectors = (double)estimator->sites[pc].sectors;
    l2_sample_finish(&estimator->l2_sample, estimator->model, estimator->sms_used, traffic, count);
    return traffic;
}

LaunchEstimate estimator_finish(Estimator *estimator, const BasicBlockCounts *counts,
                                bool wants_schedule) {
    size_t count = estimator->code->program->instructions.count;
    Totals totals = {estimator, count, .traffic = find_traffic(estimator, count)};
    totals.site_cycles = alloc_zeroed(count, sizeof *totals.site_cycles);
    totals.out.site_ns = alloc_zeroed(count, sizeof *totals.out.site_ns);
    atomics_finish(estimator);
    totals.replay = sm_replay(estimator, totals.traffic, wants_schedule ? &totals.out : NULL);
    add_instructions(&totals, counts);
    for (size_t pc = 0; pc < count; pc++)
        if (estimator->sites[pc].bytes > 0)
            add_accesses(&totals, pc);
    sum_units(&totals);
    write_times(&totals, find_bounds(&totals));
    totals.out.estimate.handovers = estimator->handovers;
    totals.out.queue_share = 1 / queue_speedup(estimator, estimator->shape.blocks);
    totals.out.estimate.block_bytes = whole(
        (double)estimator->most_bytes /
        lesser(queue_speedup(estimator, estimator->slot_count), (double)estimator->slot_count));
    write_occupancy(estimator, &totals.out.estimate);
    free(totals.traffic);
    free(totals.site_cycles);
    free(totals.replay.sites);
    sm_sample_free(&estimator->sm_sample);
    free(estimator->free_slots.items);
    free(estimator->slots.items);
    free(estimator->sites);
    free(estimator);
    return totals.out;
}
