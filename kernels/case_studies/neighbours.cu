// A neighbour search: what the cells were for
//
//     particles   (10, 10)  (60, 40)  (390, 390)
//     out         1         1         0               others within 100
//
// Comparing every pair takes N squared. If the reach is no more than a cell's width, a particle's
// neighbours are all in its own cell and the eight around it. Threads take the particles in sorted
// order, so that the lanes of a warp walk the same lists.
//
// lesson: 8.6
// view: lanes
// launch: 14
#include "sorted_grid.h"

__host__ __device__ bool are_near(Particle a, Particle b) {
    int dx = a.x - b.x, dy = a.y - b.y;
    return dx * dx + dy * dy <= CELL_WIDTH * CELL_WIDTH;
}

__global__ void count_neighbours(const Particle *particles, const int *lists, const int *starts,
                                 const int *ends, int *out, int count) {
    int place = blockIdx.x * blockDim.x + threadIdx.x;
    if (place >= count)
        return;
    int i = lists[place];
    Particle self = particles[i];
    int row = self.y / CELL_WIDTH, column = self.x / CELL_WIDTH;
    int near = 0;
    for (int y = max(row - 1, 0); y <= min(row + 1, SIDE - 1); y++)
        for (int x = max(column - 1, 0); x <= min(column + 1, SIDE - 1); x++)
            for (int k = starts[y * SIDE + x]; k < ends[y * SIDE + x]; k++)
                near += k != place && are_near(self, particles[lists[k]]);
    out[i] = near;
}

static void show_grid(const Cloud &cloud, SortedGrid &grid) {
    Array<int> x(cloud.count), y(cloud.count);
    for (int i = 0; i < cloud.count; i++) {
        x[i] = cloud.particles[i].x;
        y[i] = cloud.particles[i].y;
    }
    grid.lists.download();
    grid.starts.download();
    grid.ends.download();
    show("x", x);
    show("y", y);
    show("lists", grid.lists);
    show("starts", grid.starts);
    show("ends", grid.ends);
}

int main(int argc, char **argv) {
    Cloud cloud(argc, argv, 1 << 15);
    SortedGrid grid(cloud);
    int count = cloud.count;
    Array<int> out(count), expected(count);
    for (int i = 0; i < count; i++)
        for (int other = 0; other < count; other++)
            expected[i] += other != i && are_near(cloud.particles[i], cloud.particles[other]);
    count_neighbours<<<blocks_for(count), threads_for(count)>>>(
        cloud.particles.device(), grid.lists.device(), grid.starts.device(), grid.ends.device(),
        out.device(), count);
    show_grid(cloud, grid);
    return check(out, expected);
}
