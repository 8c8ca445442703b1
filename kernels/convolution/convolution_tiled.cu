// A tiled convolution: a block loads its pixels and a halo around them, once
//
//     h h h h
//     h x x h      x: the block's own pixels
//     h x x h      h: the halo, RADIUS wide, which belongs to its neighbours
//     h h h h
//
// The tile has more cells than the block has threads, so some threads load several. The borders
// are tested only while loading: the sums need no test.
//
// lesson: 11.2
// view: arrays
#include "image.h"

const int SIDE = TILE + 2 * RADIUS;

__global__ void convolution_tiled(const float *in, float *out, int n) {
    __shared__ float tile[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * TILE - RADIUS, left = blockIdx.x * TILE - RADIUS;
    warpreel_phase("load");
    for (int i = y; i < SIDE; i += TILE)
        for (int j = x; j < SIDE; j += TILE)
            tile[i][j] = pixel_or_zero(in, top + i, left + j, n);
    __syncthreads();
    warpreel_phase("sum");
    float sum = 0;
    for (int i = 0; i < WIDTH; i++)
        for (int j = 0; j < WIDTH; j++)
            sum += weights[i][j] * tile[y + i][x + j];
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    if (row < n && column < n)
        out[row * n + column] = sum;
}

int main(int argc, char **argv) {
    return run_convolution(convolution_tiled, argc, argv);
}
