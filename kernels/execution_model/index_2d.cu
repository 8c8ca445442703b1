// Indexing in two dimensions: a thread for each cell of a matrix
//
//     out     0   1   2
//           100 101 102      out[row][column] = 100 * row + column
//           200 201 202
//
// Memory has one dimension, so rows lie end to end. Warps are cut along x first: with x as the
// column, the lanes of a warp sit side by side in memory. The size is the matrix's side.
//
// lesson: 1.2
// view: grid
#include "../gallery.h"

__global__ void index_2d(int *out, int side) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < side && column < side)
        out[row * side + column] = 100 * row + column;
}

int main(int argc, char **argv) {
    int side = size_argument(argc, argv, 40, 16384);
    Array<int> out(side * side), expected(side * side);
    for (int i = 0; i < side * side; i++)
        expected[i] = 100 * (i / side) + i % side;
    dim3 block(16, 8);
    dim3 grid(blocks_for(side, block.x), blocks_for(side, block.y));
    index_2d<<<grid, block>>>(out.device(), side);
    return check(out, expected);
}
