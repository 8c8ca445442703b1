// Packs the whole arrays of a recorded launch into the reel, at the launch's end.
#include "tracer/base/numbers.h"
#include "tracer/inspect/row_length.h"
#include "tracer/reel/contents.h"
#include "tracer/trace/contents.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Engine *engine;
    const Allocation *allocation;
    const AllocationUse *use; // NULL if the launch did not touch the allocation
    uint64_t offset, element_size;
} ArrayInMemory;

typedef LIST(uint64_t) NumberList;

// The arrays of a run share a quarter of its budget, and one array takes at most a quarter of what
// is left of that. Those of a launch that the user names are not held back by earlier ones.
static uint64_t allowance(const Recorder *recorder) {
    uint64_t share = recorder->options.budget_bytes / 4;
    uint64_t spent = recorder_is_asked_for_next(recorder) ? 0 : recorder->contents_bytes;
    uint64_t left = recorder->options.budget_bytes -
                    smaller(recorder->spent_bytes, recorder->options.budget_bytes);
    return smaller(share - smaller(spent, share), left) / 4;
}

void trace_follow_memory(LaunchTrace *launch, Engine *engine) {
    const Recorder *recorder = launch->recorder;
    if (launch->is_recorded && recorder->options.keeps_contents &&
        allowance(recorder) >= LIMIT_LEAST_CONTENTS_BYTES)
        launch->engine = engine;
}

// An array that was named late may have elements that are not whole pieces.
static bool is_followed(const ArrayInMemory *array) {
    const AllocationUse *use = array->use;
    return !array->allocation->is_engines &&
           (!use ||
            (use->writers && (array->offset | array->element_size) % (1U << use->shift) == 0));
}

// Each cell is `pieces` pieces, from `first` on.
static void describe_accesses(const AllocationUse *use, uint64_t first, uint64_t pieces,
                              CellBatch *cells) {
    enum { STEP = 1024 };
    if (pieces == 1) {
        contents_describe(use, first, cells->count, cells->writers, cells->reads);
        return;
    }
    uint32_t writers[STEP], reads[STEP];
    uint64_t total = cells->count * pieces, cell = 0, left = pieces;
    for (uint64_t done = 0; done < total; done += STEP) {
        size_t count = smaller(total - done, STEP);
        contents_describe(use, first + done, count, writers, reads);
        for (size_t i = 0; i < count; i++) {
            cells->writers[cell] = cells->writers[cell] ? cells->writers[cell] : writers[i];
            cells->reads[cell] = (uint32_t)larger(cells->reads[cell], reads[i]);
            cell += --left == 0;
            left = left ? left : pieces;
        }
    }
}

static void describe_cells(const void *context, CellBatch *cells) {
    const ArrayInMemory *array = context;
    const AllocationUse *use = array->use;
    uint64_t size = array->element_size, start = array->offset + cells->first * size;
    if (use && is_followed(array))
        describe_accesses(use, start >> use->shift, size >> use->shift, cells);
    Engine *engine = array->engine;
    for (uint64_t from = start, end = start + cells->count * size; from < end;) {
        from = engine->find_definedness(engine, array->allocation, from, end, false);
        uint64_t to = engine->find_definedness(engine, array->allocation, from, end, true);
        for (uint64_t i = (from - start + size - 1) / size, stop = (to - start) / size; i < stop;
             i++)
            cells->flags[i] = cells->writers[i] ? 0 : CELL_UNWRITTEN;
        from = to;
    }
}

static void add_touched(NumberList *cells, const ReelBlock *block, const ReelArray *array) {
    for (size_t i = 0; i < block->events.count; i++) {
        const ReelEvent *event = &block->events.items[i];
        EACH_LANE(lane, event->space == array->space ? event->mask : 0) {
            uint64_t address = reel_lane(block, event, lane)->address;
            if (address - array->address < array->size)
                *LIST_ADD(*cells) = contents_index(array, address);
        }
    }
}

static void add_named_cells(const LaunchTrace *launch, NumberList *touched) {
    const RecorderOptions *options = &launch->recorder->options;
    for (size_t i = 0; i < options->block_count; i++) {
        const BlockChoice *choice = &options->blocks[i];
        const ReelArray *array = reel_array_at(&launch->record, SPACE_GLOBAL, choice->cell);
        if (array && choice->launch == trace_launch_index(launch))
            *LIST_ADD(touched[array - launch->record.arrays.items]) =
                contents_index(array, choice->cell);
    }
}

static NumberList size_arguments(const Launch *launch) {
    NumberList sizes = {0};
    for (size_t i = 0; i < launch->kernel->parameters.count; i++) {
        const PtxVariable *parameter = &launch->kernel->parameters.items[i];
        for (uint32_t offset = 0; offset + 4 <= parameter->size; offset += 4) {
            uint32_t word = 0;
            memcpy(&word, launch->parameters + parameter->address + offset, sizeof word);
            *LIST_ADD(sizes) = word;
        }
    }
    return sizes;
}

// Infers the arrays' shapes, and lists the cells that recorded blocks touched in the large ones.
// The first and last blocks come last, because any other was recorded for a reason.
static void study_blocks(LaunchTrace *launch, NumberList *touched) {
    ReelLaunch *record = &launch->record;
    Reel *reel = launch->recorder->reel;
    NumberList sizes = size_arguments(launch->launch);
    bool has_large = false;
    for (size_t i = 0; i < record->arrays.count; i++)
        has_large |= record->arrays.items[i].size > allowance(launch->recorder) / 4;
    for (size_t turn = 1; turn <= record->blocks.count; turn++) {
        size_t position = turn % record->blocks.count;
        ReelBlock block = {0};
        Error ignored;
        if ((position > 0 && !has_large) ||
            !reel_unpack_block(reel, record, position, &block, &ignored))
            continue;
        for (size_t i = 0; i < record->arrays.count; i++) {
            ReelArray *array = &record->arrays.items[i];
            if (position == 0 && !array->columns)
                array->inferred_columns = infer_row_length(
                    record, &block, array, (SizeArguments){sizes.items, sizes.count});
            if (has_large && array->space != SPACE_SHARED)
                add_touched(&touched[i], &block, array);
        }
        reel_block_clear(&block);
    }
    free(sizes.items);
}

static void keep_array(LaunchTrace *launch, ReelArray *array, NumberList touched, uint64_t room) {
    const Allocation *allocation = allocations_find(launch->host->allocations, array->address);
    if (array->space == SPACE_SHARED || array->size < array->element_size || !allocation ||
        array->address + array->size > allocation->address + allocation->size)
        return;
    const uint64_t *known = map_find(&launch->uses_by_address, allocation->address);
    ArrayInMemory memory = {launch->engine, allocation, known ? &launch->uses.items[*known] : NULL,
                            array->address - allocation->address, array->element_size};
    array->contents = reel_pack_contents(
        &(ContentsSource){array, allocation->bytes + memory.offset, NULL, describe_cells, &memory,
                          is_followed(&memory), launch->host->checks, touched.items, touched.count,
                          room, launch->host->jobs});
    launch->recorder->contents_bytes += array->contents.size;
    launch->recorder->spent_bytes += array->contents.size;
}

void contents_keep(LaunchTrace *launch) {
    size_t count = launch->record.arrays.count, large_count = 0;
    NumberList *touched = alloc_zeroed(count + 1, sizeof *touched);
    add_named_cells(launch, touched);
    study_blocks(launch, touched);
    uint64_t room = allowance(launch->recorder);
    for (size_t i = 0; i < count; i++)
        large_count += launch->record.arrays.items[i].size > room / 4;
    room = room * 3 / larger(large_count, 3);
    for (size_t i = 0; i < count; i++) {
        if (allowance(launch->recorder) > 0)
            keep_array(launch, &launch->record.arrays.items[i], touched[i], room);
        free(touched[i].items);
    }
    contents_forget_uses(launch);
    free(touched);
}
