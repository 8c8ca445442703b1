// The blocks of a launch that run under --sample, in the order in which they run.
//
// The first, the last and any named blocks are often unlike the rest, so they come first and stand
// only for themselves. The others are spread over the grid, and stand for all that is left. They
// lie in clusters of two neighbours along each axis, which show what neighbours share.
#ifndef WARPREEL_MODEL_BLOCK_SAMPLE_H
#define WARPREEL_MODEL_BLOCK_SAMPLE_H

#include "tracer/base/map.h"
#include "tracer/reel/reel.h"

enum { GRID_AXES = 3, CLUSTER_CORNERS = 1 << GRID_AXES };
#define NO_CLUSTER UINT32_MAX

typedef struct {
    uint64_t index;
    uint32_t cluster; // or NO_CLUSTER
    uint32_t corner;  // of its cluster: a bit for each axis on which it is the second
    // Among the spread blocks, in an order that keeps neighbours apart. REEL_NONE for the others.
    uint32_t rank;
} ChosenBlock;

typedef struct BlockSample {
    uint64_t grid_blocks;
    uint64_t extents[GRID_AXES]; // of the grid, as the clusters see it
    LIST(ChosenBlock) blocks;
    size_t fixed_count; // the first so many stand only for themselves
    Map positions;      // by index
    uint64_t *sorted;   // the indexes
    bool is_given_up;   // these waited for a block that is left out, so the launch runs whole
} BlockSample;

typedef struct {
    Dim3 grid;
    uint32_t count; // at least 1, and fewer than the grid has
    // Blocks may wait for lower ones, so the sample is the start of the grid, up to the last named.
    bool is_prefix;
    const uint64_t *named; // these come on top of `count`
    size_t named_count;
} SampleRequest;

BlockSample *block_sample_new(SampleRequest request);
void block_sample_free(BlockSample *sample);
// The index of the block at a position below `grid_blocks`. Those left out follow the sample.
uint64_t block_sample_index(const BlockSample *sample, uint64_t position);
// NULL for a block that is left out.
const ChosenBlock *block_sample_find(const BlockSample *sample, uint64_t index);

#endif
