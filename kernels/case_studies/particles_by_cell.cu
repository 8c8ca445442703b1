// Particles into cells, 3: a thread for each cell, which looks at every particle
//
//     cell of each particle   2 0 2 1
//     thread 2 keeps          0   2
//
// Each list has one writer, so there are no locks and no contention. But there are only as many
// threads as cells, and every particle is looked at once for each of them.
//
// lesson: 8.3
// view: lanes
#include "particles.h"

__global__ void collect_by_cell(const Particle *particles, int *lists, int *lengths, int count) {
    int cell = threadIdx.x;
    int length = 0;
#pragma unroll 1
    for (int i = 0; i < count; i++)
        if (CellOf()(particles[i]) == cell)
            lists[cell * count + length++] = i;
    lengths[cell] = length;
}

int main(int argc, char **argv) {
    Cloud cloud(argc, argv);
    GrowingLists grid(cloud.count);
    collect_by_cell<<<1, CELLS>>>(cloud.particles.upload(), grid.lists.device(),
                                  grid.lengths.device(), cloud.count);
    return grid.check_for(cloud);
}
