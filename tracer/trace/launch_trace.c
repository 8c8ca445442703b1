// Sets up a launch's counters, and sums them into its entry in the reel.
#include "tracer/base/numbers.h"
#include "tracer/estimate/scaling.h"
#include "tracer/trace/state.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

// A tile is one warp while they all fit, else one block or several consecutive blocks.
static void lay_tiles(LaunchTrace *trace) {
    bool by_warp = trace->block_count * trace->warp_count <= LIMIT_TILES;
    trace->blocks_per_tile = by_warp ? 0 : (trace->block_count + LIMIT_TILES - 1) / LIMIT_TILES;
    uint64_t stride = by_warp ? 1 : trace->blocks_per_tile;
    for (uint64_t first = 0; first < trace->block_count; first += stride) {
        uint64_t rest = trace->block_count - first;
        for (uint32_t warp = 0; warp < (by_warp ? trace->warp_count : 1); warp++)
            *LIST_ADD(trace->record.tiles) =
                (ReelTile){first, rest < stride ? rest : stride, by_warp ? warp : REEL_NONE,
                           .multiprocessor = REEL_NONE};
    }
}

static ReelLaunch describe(const EngineHost *host, const Launch *launch, const Program *program) {
    const HostLines *lines = &host->host_lines;
    return (ReelLaunch){
        .grid = launch->grid,
        .block = launch->block,
        .shared_bytes = program->static_shared_bytes + launch->dynamic_shared_bytes,
        .device = launch->device,
        .stream = launch->stream,
        .range = alloc_string(launch->range ? launch->range : ""),
        .host = lines->resolve ? lines->resolve(lines->context, launch->call)
                               : (ReelLocation){REEL_NONE, 0},
    };
}

LaunchTrace *trace_launch_begin(const EngineHost *host, const Launch *launch,
                                const Program *program, const MachineCode *code) {
    LaunchTrace *trace = alloc_zeroed(1, sizeof *trace);
    *trace = (LaunchTrace){host->recorder, host, launch, program,
                           .map = recorder_map(host->recorder, program)};
    trace->record = describe(host, launch, program);
    trace->record.kernel = trace->map->kernel;
    trace->block_count = dim3_volume(launch->grid);
    trace->warp_count = (uint32_t)((dim3_volume(launch->block) + WARP_SIZE - 1) / WARP_SIZE);
    trace->lines = alloc_zeroed(trace->map->lines.count, sizeof *trace->lines);
    trace->basic_blocks = alloc_zeroed(program->instructions.count, sizeof *trace->basic_blocks);
    trace->line_spans =
        alloc_zeroed(trace->warp_count * trace->map->lines.count, sizeof *trace->line_spans);
    trace->is_serial = host->hooks && host->hooks->is_serial;
    if (code)
        trace->estimator =
            estimator_new(host->model, code,
                          (LaunchShape){trace->block_count, (uint32_t)dim3_volume(launch->block),
                                        trace->record.shared_bytes, trace->is_serial});
    if (launch->sample)
        estimator_follow_sample(trace->estimator, launch->sample);
    trace->arrays = (ArrayNames){host, launch, &trace->record};
    arrays_begin(&trace->arrays, program);
    recorder_choose(host->recorder, trace);
    if (trace->is_recorded)
        lay_tiles(trace);
    return trace;
}

uint32_t trace_cached_launch(const EngineHost *host, const Launch *launch, const Program *program,
                             uint32_t earlier) {
    if (recorder_is_asked_for_next(host->recorder))
        return REEL_NONE;
    Reel *reel = host->recorder->reel;
    ReelLaunch record = describe(host, launch, program);
    assert(earlier < reel->launches.count);
    const ReelLaunch *same = &reel->launches.items[earlier];
    record.kernel = same->kernel;
    record.profile = same->profile;
    record.sampled_blocks = same->sampled_blocks;
    record.repeats = same->blocks.count > 0 ? earlier : same->repeats;
    *LIST_ADD(reel->launches) = record;
    return (uint32_t)reel->launches.count - 1;
}

void trace_set_grid_barrier(LaunchTrace *launch, uint64_t address) {
    launch->grid_barrier = address;
}

bool trace_samples_block(const LaunchTrace *launch, uint64_t index) {
    const RecorderOptions *options = &launch->recorder->options;
    bool is_named = false;
    for (size_t i = 0; i < options->block_count; i++)
        is_named |= block_choice_index(options->blocks[i], trace_launch_index(launch),
                                       launch->record.grid) == index;
    return launch->is_recorded && (index == 0 || index == launch->block_count - 1 || is_named);
}

uint32_t trace_launch_index(const LaunchTrace *launch) {
    return (uint32_t)launch->recorder->reel->launches.count;
}

ReelLocation trace_location(const LaunchTrace *launch, uint32_t pc) {
    return launch->map->lines.items[launch->map->line_of[pc]];
}

const ReelArray *trace_array_near(LaunchTrace *launch, Space space, uint64_t address,
                                  uint32_t width) {
    return arrays_near(&launch->arrays, space, address, width);
}

static void count_instructions_by_line(LaunchTrace *trace) {
    const Program *program = trace->program;
    BasicBlockCounts basic_block = {0};
    for (size_t pc = 0; pc < program->instructions.count; pc++) {
        if (program->instructions.items[pc].flags & FLAG_STARTS_BASIC_BLOCK)
            basic_block = trace->basic_blocks[pc];
        Counters *counters = &trace->lines[trace->map->line_of[pc]].counters;
        counters->warp_instructions += basic_block.warps;
        counters->lane_instructions += basic_block.lanes;
    }
}

static void take_estimate(LaunchTrace *trace) {
    LaunchEstimate result =
        estimator_finish(trace->estimator, trace->basic_blocks, trace->is_recorded);
    trace->profile.estimate = result.estimate;
    uint64_t span = (uint64_t)ceil((double)trace->profile.span * result.queue_share);
    trace->profile.span = larger(span, result.lock_span);
    trace->record.schedule.items = result.schedule.items;
    trace->record.schedule.count = result.schedule.count;
    trace->record.schedule.capacity = result.schedule.capacity;
    for (size_t pc = 0; pc < trace->program->instructions.count; pc++)
        for (Bound bound = 0; bound < BOUND_COUNT; bound++)
            trace->lines[trace->map->line_of[pc]].bound_ns[bound] += result.site_ns[pc][bound];
    free((void *)result.site_ns);
}

static void sum_lines(LaunchTrace *trace) {
    for (size_t i = 0; i < trace->map->lines.count; i++) {
        const LineCounts *counts = &trace->lines[i];
        if (counts->counters.warp_instructions == 0 && counts->counters.work == 0)
            continue;
        const ReelArray *array =
            counts->worst_waste
                ? arrays_near(&trace->arrays, counts->worst_space, counts->worst_address, 0)
                : NULL;
        ReelLine *line = LIST_ADD(trace->profile.lines);
        *line = (ReelLine){trace->map->lines.items[i], alloc_string(array ? array->name : ""),
                           counts->counters, .span = counts->span};
        for (Bound bound = 0; bound < BOUND_COUNT; bound++)
            line->bound_ns[bound] = (uint64_t)(counts->bound_ns[bound] + 0.5);
        counters_add(&trace->profile.counters, &counts->counters);
    }
}

static int compare_blocks(const void *left, const void *right) {
    const ReelPackedBlock *one = left, *other = right;
    return (one->index > other->index) - (one->index < other->index);
}

uint32_t trace_launch_end(LaunchTrace *launch, LaunchOutcome outcome, uint64_t measured_ns) {
    assert(launch->open_blocks == 0);
    ReelLaunch *record = &launch->record;
    record->outcome = outcome;
    record->measured_ns = measured_ns;
    if (launch->estimator)
        take_estimate(launch);
    count_instructions_by_line(launch);
    sum_lines(launch);
    if (record->blocks.count > 1)
        qsort(record->blocks.items, record->blocks.count, sizeof(ReelPackedBlock), compare_blocks);
    arrays_end(&launch->arrays, launch->is_recorded || record->blocks.count > 0);
    if (launch->engine)
        contents_keep(launch);
    uint32_t index = recorder_add_launch(launch->recorder, launch);
    free(launch->lines);
    free(launch->basic_blocks);
    free(launch->line_spans);
    free(launch);
    return index;
}
