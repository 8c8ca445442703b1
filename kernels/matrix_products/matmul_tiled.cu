// A tiled matrix product: a block loads each value once, and TILE of its threads use it
//
//     A  0 1 2     B  0 . .     C  x . .      the tile x is the sum of three products of tiles
//        . . .        1 . .        . . .
//        . . .        2 . .        . . .
//
// That is TILE times fewer loads from global memory. Each multiply-add still takes two loads, now
// from shared memory. Places beyond the matrices' edges are filled with zeros, which add nothing,
// and a thread with no output stays to load its share.
//
// lesson: 10.2
// view: arrays
// step: 3
#include "float_product.h"

__global__ void matmul_tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        warpreel_phase("load");
        a_tile[y][x] = value_or_zero(a, row, start + x, n);
        b_tile[y][x] = value_or_zero(b, start + y, column, n);
        __syncthreads(); // the tiles are full
        warpreel_phase("multiply");
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads(); // all have finished with them
    }
    warpreel_phase("store");
    if (row < n && column < n)
        c[row * n + column] = sum;
}

int main(int argc, char **argv) {
    return run_float_product(matmul_tiled, TILE, argc, argv);
}
