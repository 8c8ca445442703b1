#include "tracer/model/block_sample.h"

#include "tracer/base/numbers.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

// The multiples of each of these are spread evenly over 0 to 1, and so are those of all three over
// a cube. No length of a row can fall in step with them.
static const double STEPS[GRID_AXES] = {0.6180339887498949, 0.4142135623730951, 0.7320508075688772};

const ChosenBlock *block_sample_find(const BlockSample *sample, uint64_t index) {
    const uint64_t *position = map_find(&sample->positions, index);
    return position ? &sample->blocks.items[*position] : NULL;
}

static void add_block(BlockSample *sample, uint64_t index, uint32_t cluster, uint32_t corner) {
    if (block_sample_find(sample, index))
        return;
    *map_insert(&sample->positions, index) = sample->blocks.count;
    *LIST_ADD(sample->blocks) = (ChosenBlock){index, cluster, corner, REEL_NONE};
}

// A bit for each axis along which blocks have neighbours.
static uint32_t long_axes(const BlockSample *sample) {
    uint32_t axes = 0;
    for (uint32_t axis = 0; axis < GRID_AXES; axis++)
        axes |= (uint32_t)(sample->extents[axis] > 1) << axis;
    return axes;
}

// The slowest axis is cut into a slab for each cluster. Returns the lowest block of one.
static uint64_t cluster_origin(const BlockSample *sample, uint32_t cluster, uint32_t count) {
    uint64_t index = 0;
    for (uint32_t axis = GRID_AXES; axis-- > 0;) {
        double along = fmod(0.5 + cluster * STEPS[axis], 1);
        if (long_axes(sample) >> axis == 1)
            along = (cluster + along) / count;
        index =
            index * sample->extents[axis] + (uint64_t)(along * (double)(sample->extents[axis] - 1));
    }
    return index;
}

static uint64_t corner_index(const BlockSample *sample, uint64_t origin, uint32_t corner) {
    const uint64_t *extents = sample->extents;
    return origin + (corner & 1) + extents[0] * ((corner >> 1 & 1) + extents[1] * (corner >> 2));
}

// A cluster that would overlap a block of the sample is left out.
static void add_cluster(BlockSample *sample, uint64_t origin, uint32_t cluster) {
    uint32_t axes = long_axes(sample);
    for (uint32_t corner = 0; corner < CLUSTER_CORNERS; corner++)
        if (block_sample_find(sample, corner_index(sample, origin, corner & axes)))
            return;
    for (uint32_t corner = 0; corner < CLUSTER_CORNERS; corner++)
        add_block(sample, corner_index(sample, origin, corner & axes), cluster, corner & axes);
}

static uint64_t common_divisor(uint64_t one, uint64_t other) {
    while (other != 0) {
        uint64_t rest = one % other;
        one = other;
        other = rest;
    }
    return one;
}

// A stride that has no factor in common with the grid comes to every block in the end.
static void add_single_blocks(BlockSample *sample, size_t count) {
    uint64_t blocks = sample->grid_blocks, stride = (uint64_t)((double)blocks * STEPS[0]);
    while (common_divisor(stride, blocks) != 1)
        stride++;
    for (uint64_t index = 0; sample->blocks.count < count; index = (index + stride) % blocks)
        add_block(sample, index, NO_CLUSTER, 0);
}

// Of one or two blocks, none can be spared to stand only for itself.
static void choose_spread(BlockSample *sample, uint32_t count) {
    add_block(sample, 0, NO_CLUSTER, 0);
    if (count > 1)
        add_block(sample, sample->grid_blocks - 1, NO_CLUSTER, 0);
    sample->fixed_count = count > 2 ? 2 : 0;
    uint32_t clusters =
        (count - (uint32_t)sample->blocks.count) >> __builtin_popcount(long_axes(sample));
    for (uint32_t cluster = 0; cluster < clusters; cluster++)
        add_cluster(sample, cluster_origin(sample, cluster, clusters), cluster);
    add_single_blocks(sample, count);
}

// Every other pair starts at an odd block, since two blocks may share only at even ones.
static void choose_prefix(BlockSample *sample, uint64_t count) {
    sample->extents[0] = sample->grid_blocks;
    sample->extents[1] = sample->extents[2] = 1;
    sample->fixed_count = count > 1;
    add_block(sample, 0, NO_CLUSTER, 0);
    for (uint32_t cluster = 0; sample->blocks.count < count; cluster++) {
        if (sample->blocks.count + 2 <= count)
            add_cluster(sample, sample->blocks.count, cluster);
        if (sample->blocks.count < count)
            add_block(sample, sample->blocks.count, NO_CLUSTER, 0);
    }
}

static int compare_indexes(const void *left, const void *right) {
    uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

static int compare_turns(const void *left, const void *right) {
    const ChosenBlock *one = left, *other = right;
    bool is_spread = one->rank != REEL_NONE;
    if (is_spread != (other->rank != REEL_NONE))
        return is_spread ? 1 : -1;
    return compare_indexes(&one->index, &other->index);
}

static void rank_spread_blocks(BlockSample *sample) {
    uint32_t rank = 0;
    for (uint32_t corner = 0; corner < CLUSTER_CORNERS; corner++)
        for (size_t i = sample->fixed_count; i < sample->blocks.count; i++)
            if (sample->blocks.items[i].corner == corner)
                sample->blocks.items[i].rank = rank++;
}

static void put_in_order(BlockSample *sample) {
    size_t count = sample->blocks.count;
    qsort(sample->blocks.items, count, sizeof(ChosenBlock), compare_turns);
    sample->sorted = alloc_zeroed(count, sizeof *sample->sorted);
    sample->fixed_count = 0;
    for (size_t i = 0; i < count; i++) {
        sample->sorted[i] = sample->blocks.items[i].index;
        *map_insert(&sample->positions, sample->sorted[i]) = i;
        sample->fixed_count += sample->blocks.items[i].rank == REEL_NONE;
    }
    qsort(sample->sorted, count, sizeof *sample->sorted, compare_indexes);
}

BlockSample *block_sample_new(SampleRequest request) {
    Dim3 grid = request.grid;
    assert(request.count > 0 && request.count < dim3_volume(grid));
    BlockSample *sample = alloc_zeroed(1, sizeof *sample);
    *sample = (BlockSample){dim3_volume(grid), .extents = {grid.x, grid.y, grid.z}};
    uint64_t prefix = request.count;
    for (size_t i = 0; i < request.named_count; i++)
        prefix = larger(prefix, request.named[i] + 1);
    if (request.is_prefix)
        choose_prefix(sample, prefix);
    else
        choose_spread(sample, request.count);
    rank_spread_blocks(sample);
    for (size_t i = 0; i < request.named_count; i++)
        add_block(sample, request.named[i], NO_CLUSTER, 0);
    put_in_order(sample);
    return sample;
}

void block_sample_free(BlockSample *sample) {
    if (!sample)
        return;
    free(sample->blocks.items);
    map_free(&sample->positions);
    free(sample->sorted);
    free(sample);
}

// Below `sorted[i]`, that less `i` blocks are left out.
uint64_t block_sample_index(const BlockSample *sample, uint64_t position) {
    assert(position < sample->grid_blocks);
    if (position < sample->blocks.count)
        return sample->blocks.items[position].index;
    uint64_t place = position - sample->blocks.count;
    size_t low = 0, high = sample->blocks.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sample->sorted[middle] - middle <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return place + low;
}
