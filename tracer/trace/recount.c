// Takes a launch's counts from an engine that has made them itself.
#include "tracer/trace/state.h"

#include <string.h>

size_t trace_sampled_blocks(const LaunchTrace *launch, uint64_t *indexes, size_t most) {
    const RecorderOptions *options = &launch->recorder->options;
    Map listed = {0};
    size_t count = 0;
    for (size_t i = 0; i < 2 + options->block_count; i++) {
        uint64_t index = i < 2
                             ? i * (launch->block_count - 1)
                             : block_choice_index(options->blocks[i - 2],
                                                  trace_launch_index(launch), launch->record.grid);
        if (index >= launch->block_count || !trace_samples_block(launch, index) ||
            (*map_insert(&listed, index))++)
            continue;
        if (count < most)
            indexes[count] = index;
        count++;
    }
    map_free(&listed);
    return count;
}

void trace_block_cut(BlockTrace *block, uint64_t events, uint64_t steps) {
    block->log.omitted += events;
    if (block->index == 0)
        block->launch->profile.steps_omitted += steps;
}

void trace_recount(LaunchTrace *launch, uint64_t span) {
    launch->profile.span = span;
    memset(launch->basic_blocks, 0,
           launch->program->instructions.count * sizeof *launch->basic_blocks);
    for (size_t i = 0; i < launch->map->lines.count; i++)
        launch->lines[i].counters = (Counters){0};
}

void trace_add_basic_blocks(LaunchTrace *launch, uint32_t pc, uint64_t warps, uint64_t lanes) {
    launch->basic_blocks[pc].warps += warps;
    launch->basic_blocks[pc].lanes += lanes;
}

void trace_add_counters(LaunchTrace *launch, uint32_t pc, const Counters *counters) {
    counters_add(&launch->lines[launch->map->line_of[pc]].counters, counters);
}

void trace_set_recording_time(LaunchTrace *launch, uint64_t nanoseconds) {
    launch->record.recording_ns = nanoseconds;
}

ReelTile *trace_tiles(LaunchTrace *launch, size_t *count) {
    *count = launch->record.tiles.count;
    return launch->record.tiles.items;
}
