// A naive transpose: reading along rows means writing down columns
//
//     in   0 1 2      out   0 3 6
//          3 4 5            1 4 7
//          6 7 8            2 5 8
//
// The loads coalesce, but each lane stores to another row, and so to another sector: 32 sectors
// where 4 would do. Swapping the indices only moves the trouble to the loads.
//
// lesson: 2.6
// view: memory
#include "transpose.h"

__global__ void transpose_naive(const int *in, int *out, int side) {
    int column = blockIdx.x * TILE + threadIdx.x;
    int row = blockIdx.y * TILE + threadIdx.y;
    if (row < side && column < side)
        out[column * side + row] = in[row * side + column];
}

int main(int argc, char **argv) {
    return run_transpose(transpose_naive, argc, argv);
}
