// Holds the counts of blocks that run before their turn, until they are known to be right.
#include "tracer/base/numbers.h"
#include "tracer/trace/state.h"

#include <stdlib.h>
#include <string.h>

TraceBatch *trace_batch_new(LaunchTrace *launch) {
    TraceBatch *batch = alloc_zeroed(1, sizeof *batch);
    *batch =
        (TraceBatch){launch, alloc_zeroed(launch->map->lines.count, sizeof(LineCounts)),
                     alloc_zeroed(launch->program->instructions.count, sizeof(BasicBlockCounts)),
                     .estimate = estimate_batch_new(launch->estimator)};
    return batch;
}

bool trace_batch_allows(const LaunchTrace *launch, uint32_t pc, uint32_t mask) {
    return !estimator_may_wait(launch->estimator, pc, mask);
}

size_t trace_batch_bytes(const TraceBatch *batch) {
    const LaunchTrace *launch = batch->launch;
    return launch->map->lines.count * sizeof(LineCounts) +
           launch->program->instructions.count * (sizeof(BasicBlockCounts) + sizeof(SiteTotals)) +
           estimate_batch_bytes(batch->estimate);
}

// Of two accesses that waste as much, the earlier is kept.
static void add_line(LineCounts *line, const LineCounts *more) {
    counters_add(&line->counters, &more->counters);
    if (more->worst_waste <= line->worst_waste)
        return;
    line->worst_waste = more->worst_waste;
    line->worst_address = more->worst_address;
    line->worst_space = more->worst_space;
}

static void add_tile(ReelTile *tile, const ReelTile *more) {
    tile->warp_instructions += more->warp_instructions;
    tile->lane_instructions += more->lane_instructions;
    tile->branches += more->branches;
    tile->divergent_branches += more->divergent_branches;
    tile->sectors += more->sectors;
    tile->bytes += more->bytes;
    tile->wavefronts += more->wavefronts;
    tile->bank_conflicts += more->bank_conflicts;
}

static void clear(TraceBatch *batch) {
    const LaunchTrace *launch = batch->launch;
    memset(batch->lines, 0, launch->map->lines.count * sizeof *batch->lines);
    memset(batch->basic_blocks, 0,
           launch->program->instructions.count * sizeof *batch->basic_blocks);
    batch->span = batch->tiles.count = 0;
}

void trace_batch_commit(TraceBatch *batch, BlockTrace *running) {
    LaunchTrace *launch = batch->launch;
    for (size_t i = 0; i < launch->map->lines.count; i++)
        add_line(&launch->lines[i], &batch->lines[i]);
    for (size_t pc = 0; pc < launch->program->instructions.count; pc++) {
        launch->basic_blocks[pc].warps += batch->basic_blocks[pc].warps;
        launch->basic_blocks[pc].lanes += batch->basic_blocks[pc].lanes;
    }
    for (size_t i = 0; i < batch->tiles.count; i++)
        add_tile(batch->tiles.items[i].target, &batch->tiles.items[i].counts);
    launch->profile.span = larger(launch->profile.span, batch->span);
    estimate_batch_commit(batch->estimate, launch->estimator, running ? &running->clock : NULL);
    if (running)
        block_trace_connect(running, NULL);
    clear(batch);
}

void trace_batch_discard(TraceBatch *batch, BlockTrace *running) {
    estimate_batch_discard(batch->estimate, batch->launch->estimator,
                           running ? &running->clock : NULL);
    clear(batch);
}

void trace_batch_free(TraceBatch *batch) {
    if (!batch)
        return;
    estimate_batch_free(batch->estimate);
    free(batch->lines);
    free(batch->basic_blocks);
    free(batch->tiles.items);
    free(batch);
}
