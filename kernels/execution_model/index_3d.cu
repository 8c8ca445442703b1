// Indexing in three dimensions: a thread for each cell of a cube
//
//     out   0 1   100 101   10000 10001   10100 10101      10000 * z + 100 * y + x, for side 2
//
// Grids and blocks both have three dimensions. They only save the thread some division: in memory
// the cube is still rows end to end, and then layers. The size is the cube's side.
//
// lesson: 1.3
// view: grid
#include "../gallery.h"

__global__ void index_3d(int *out, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < side && y < side && z < side)
        out[(z * side + y) * side + x] = 10000 * z + 100 * y + x;
}

int main(int argc, char **argv) {
    int side = size_argument(argc, argv, 10, 512);
    Array<int> out(side * side * side), expected(out.count);
    for (int i = 0; i < out.count; i++)
        expected[i] = 10000 * (i / side / side) + 100 * (i / side % side) + i % side;
    dim3 block(8, 4, 4);
    dim3 grid(blocks_for(side, block.x), blocks_for(side, block.y), blocks_for(side, block.z));
    index_3d<<<grid, block>>>(out.device(), side);
    return check(out, expected);
}
