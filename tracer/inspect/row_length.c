#include "tracer/inspect/row_length.h"

#include "tracer/base/bounds.h"
#include "tracer/base/map.h"
#include "tracer/base/numbers.h"

#include <stdlib.h>

enum { KEPT_ACCESSES = 3, MOST_ROWS_PER_THREAD = 16 };

// The elements that a thread accessed first.
typedef struct {
    uint64_t cells[KEPT_ACCESSES];
    uint32_t count;
} FirstCells;

typedef struct {
    const ReelLaunch *launch;
    SizeArguments arguments;
    uint64_t cell_count, thread_count;
    bool has_atomics, is_indexed_by_data;
    FirstCells threads[LIMIT_BLOCK_THREADS];
} Evidence;

static bool has_loaded_index(const ReelBlock *block, const ReelLane *lane) {
    for (uint32_t i = 0; i < lane->origin_count; i++)
        if (block->origins.items[lane->first_origin + i].role == ORIGIN_ADDRESS)
            return true;
    return false;
}

static void collect(Evidence *evidence, const ReelBlock *block, const ReelArray *array) {
    for (size_t i = 0; i < block->events.count; i++) {
        const ReelEvent *event = &block->events.items[i];
        bool is_access =
            event->kind == EVENT_LOAD || event->kind == EVENT_STORE || event->kind == EVENT_ATOMIC;
        if (!is_access || event->space != array->space ||
            block->lanes.items[event->first_lane].address - array->address >= array->size)
            continue;
        evidence->has_atomics |= event->kind == EVENT_ATOMIC;
        evidence->is_indexed_by_data |=
            has_loaded_index(block, &block->lanes.items[event->first_lane]);
        EACH_LANE(lane, event->mask) {
            FirstCells *thread = &evidence->threads[event->warp * WARP_SIZE + lane];
            if (thread->count < KEPT_ACCESSES)
                thread->cells[thread->count++] =
                    (reel_lane(block, event, lane)->address - array->address) / array->element_size;
        }
    }
}

// The commonest distance between the accesses of threads that are `apart`; 0 if there is none.
static uint64_t stride_between(const Evidence *evidence, uint64_t apart) {
    Map votes = {0};
    uint64_t best = 0, most = 0;
    for (uint64_t i = 0; i + apart < evidence->thread_count; i++) {
        const FirstCells *one = &evidence->threads[i], *next = one + apart;
        for (uint32_t j = 0; j < one->count && j < next->count; j++) {
            uint64_t stride = next->cells[j] - one->cells[j];
            uint64_t count = ++*map_insert(&votes, stride);
            best = count > most ? stride : best;
            most = larger(most, count);
        }
    }
    map_free(&votes);
    return best < evidence->cell_count ? best : 0;
}

static uint64_t stride_of_loop(const Evidence *evidence) {
    const uint64_t *cells = evidence->threads[0].cells;
    bool is_even =
        evidence->threads[0].count == KEPT_ACCESSES && cells[2] - cells[1] == cells[1] - cells[0];
    return is_even ? cells[1] - cells[0] : 0;
}

static bool is_argument(const Evidence *evidence, uint64_t number) {
    for (size_t i = 0; i < evidence->arguments.count; i++)
        if (evidence->arguments.items[i] == number)
            return true;
    return false;
}

static bool makes_rows(const Evidence *evidence, uint64_t length) {
    return length > 1 && length < evidence->cell_count && length <= UINT32_MAX &&
           evidence->cell_count % length == 0;
}

static bool are_both_arguments(const Evidence *evidence, uint64_t length) {
    return makes_rows(evidence, length) && is_argument(evidence, length) &&
           is_argument(evidence, evidence->cell_count / length);
}

// A thread may take several rows, and then its neighbour's are a multiple of a row away.
static uint64_t from_two_dimensions(const Evidence *evidence) {
    uint64_t stride =
        larger(stride_between(evidence, evidence->launch->block.x), stride_between(evidence, 1));
    if (!makes_rows(evidence, stride))
        return 0;
    bool is_confirmed =
        is_argument(evidence, stride) || is_argument(evidence, evidence->cell_count / stride);
    for (uint64_t rows = 2; !is_confirmed && rows <= MOST_ROWS_PER_THREAD; rows++)
        if (stride % rows == 0 && are_both_arguments(evidence, stride / rows))
            return stride / rows;
    return stride;
}

// In one dimension any array has strides, so one counts only if the kernel was given it.
static uint64_t from_one_dimension(const Evidence *evidence) {
    uint64_t blocks = dim3_volume(evidence->launch->grid);
    const uint64_t strides[] = {
        stride_between(evidence, 1), stride_between(evidence, WARP_SIZE), stride_of_loop(evidence),
        evidence->cell_count % blocks == 0 ? evidence->cell_count / blocks : 0};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        bool is_usual = strides[i] == WARP_SIZE || strides[i] == evidence->thread_count;
        if (makes_rows(evidence, strides[i]) && is_argument(evidence, strides[i]) &&
            (!is_usual || are_both_arguments(evidence, strides[i])))
            return strides[i];
    }
    return 0;
}

static bool is_size_of_an_array(const ReelLaunch *launch, uint64_t count) {
    for (size_t i = 0; i < launch->arrays.count; i++)
        if (launch->arrays.items[i].size / launch->arrays.items[i].element_size == count)
            return true;
    return false;
}

// An argument whose square fits may do so by chance, if it is the length of another array.
static uint64_t from_arguments(const Evidence *evidence) {
    const ReelLaunch *launch = evidence->launch;
    for (size_t i = 0; i < evidence->arguments.count; i++) {
        uint64_t length = evidence->arguments.items[i];
        if (are_both_arguments(evidence, length) &&
            ((length * length == evidence->cell_count &&
              (launch->block.y > 1 || !is_size_of_an_array(launch, length))) ||
             (launch->grid.y > 1 && (length - 1) / launch->block.x + 1 == launch->grid.x)))
            return length;
    }
    return 0;
}

uint32_t infer_row_length(const ReelLaunch *launch, const ReelBlock *block, const ReelArray *array,
                          SizeArguments arguments) {
    Evidence *evidence = alloc_zeroed(1, sizeof *evidence);
    evidence->launch = launch;
    evidence->arguments = arguments;
    evidence->cell_count = array->size / array->element_size;
    evidence->thread_count = dim3_volume(launch->block);
    collect(evidence, block, array);
    uint64_t length = launch->block.y > 1 ? from_two_dimensions(evidence) : 0;
    // A histogram's bins, and the strides of loaded indexes, fit an argument only by chance.
    bool is_tally = launch->block.y == 1 && launch->grid.y == 1 && evidence->has_atomics;
    bool is_by_chance = is_tally || evidence->is_indexed_by_data;
    if (!length && !is_by_chance)
        length = from_one_dimension(evidence);
    if (!length && !is_by_chance)
        length = from_arguments(evidence);
    free(evidence);
    return (uint32_t)length;
}
