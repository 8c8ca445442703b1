// Scales the counts of a launch of which only a sample of blocks runs. Tiles, and the steps of
// block 0, stay as they are.
#include "tracer/estimate/scaling.h"
#include "tracer/trace/scaling.h"
#include "tracer/trace/state.h"

#include <stdlib.h>

struct TraceMark {
    LineCounts *lines;
    BasicBlockCounts *basic_blocks;
    EstimatorMark *estimator;
};

TraceMark *trace_mark_counts(const LaunchTrace *launch) {
    TraceMark mark = {alloc_copy(launch->lines, launch->map->lines.count * sizeof *launch->lines),
                      alloc_copy(launch->basic_blocks, launch->program->instructions.count *
                                                           sizeof *launch->basic_blocks),
                      estimator_mark(launch->estimator)};
    return alloc_copy(&mark, sizeof mark);
}

void trace_mark_free(TraceMark *mark) {
    free(mark->lines);
    free(mark->basic_blocks);
    estimator_mark_free(mark->estimator);
    free(mark);
}

static ArrayExtent find_array(const void *allocations, uint64_t address) {
    const Allocation *found = allocations_near(allocations, address);
    return found ? (ArrayExtent){found->address, found->size} : (ArrayExtent){0};
}

void trace_scale_counts(LaunchTrace *launch, const TraceMark *mark, double weight) {
    for (size_t line = 0; line < launch->map->lines.count; line++) {
        uint64_t *counts = (uint64_t *)&launch->lines[line].counters;
        const uint64_t *marked = (const uint64_t *)&mark->lines[line].counters;
        for (size_t i = 0; i < COUNTER_COUNT; i++)
            scale_count(&counts[i], marked[i], weight);
    }
    for (size_t pc = 0; pc < launch->program->instructions.count; pc++) {
        scale_count(&launch->basic_blocks[pc].warps, mark->basic_blocks[pc].warps, weight);
        scale_count(&launch->basic_blocks[pc].lanes, mark->basic_blocks[pc].lanes, weight);
    }
    scale_count(&launch->profile.span, 0,
                estimator_scale(launch->estimator, mark->estimator, weight,
                                (ArrayFinder){find_array, launch->host->allocations}));
}
