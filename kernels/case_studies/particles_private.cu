// Particles into cells, 4: each block fills a grid of its own, and the grids are merged
//
//     block 0   [1] []  [0]
//     block 1   []  [3] [2]
//     merged    [1] [3] [0 2]
//
// Only the threads of one block contend, and they do it in fast shared memory. The price is a
// grid's worth of memory for every block, and the work of merging.
//
// lesson: 8.4
// view: memory
#include "particles.h"

// `lengths` starts as zeros.
__global__ void fill_and_merge(const Particle *particles, int *lists, int *lengths, int count) {
    __shared__ int own_lists[CELLS][THREADS], own_lengths[CELLS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;

    // Shared memory does not start as zeros.
    warpreel_phase("clear");
    if (t < CELLS)
        own_lengths[t] = 0;
    __syncthreads();

    // An atomic hands each particle a place in the block's own list.
    warpreel_phase("fill");
    if (i < count) {
        int cell = CellOf()(particles[i]);
        own_lists[cell][atomicAdd(&own_lengths[cell], 1)] = i;
    }
    __syncthreads();

    // A thread for each cell claims room in the common list, and copies the block's there.
    warpreel_phase("merge");
    if (t < CELLS) {
        int start = t * count + atomicAdd(&lengths[t], own_lengths[t]);
        for (int k = 0; k < own_lengths[t]; k++)
            lists[start + k] = own_lists[t][k];
    }
}

int main(int argc, char **argv) {
    Cloud cloud(argc, argv);
    GrowingLists grid(cloud.count);
    fill_and_merge<<<blocks_for(cloud.count), threads_for(cloud.count)>>>(
        cloud.particles.upload(), grid.lists.device(), grid.lengths.upload(), cloud.count);
    return grid.check_for(cloud);
}
