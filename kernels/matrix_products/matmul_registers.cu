// A matrix product tiled in registers: each thread makes PATCH by PATCH outputs
//
//               right[0]  right[1]
//     left[0]   sum       sum           4 loads from shared memory feed 4 multiply-adds
//     left[1]   sum       sum
//
// That is PATCH times fewer loads from shared memory than in matmul-tiled. A block covers PATCH
// tiles each way, so loads from global memory fall by as much. A thread's outputs lie TILE apart,
// which keeps neighbouring lanes on neighbouring values. Try -DPATCH=4.
//
// lesson: 10.3
// view: arrays
// step: 3
#include "float_product.h"

#ifndef PATCH
#define PATCH 2
#endif

__global__ void matmul_registers(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tiles[PATCH][TILE][TILE], b_tiles[PATCH][TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * PATCH * TILE + y, column = blockIdx.x * PATCH * TILE + x;
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < n; start += TILE) {
        warpreel_phase("load");
#pragma unroll
        for (int i = 0; i < PATCH; i++) {
            a_tiles[i][y][x] = value_or_zero(a, row + i * TILE, start + x, n);
            b_tiles[i][y][x] = value_or_zero(b, start + y, column + i * TILE, n);
        }
        __syncthreads();
        warpreel_phase("multiply");
        for (int k = 0; k < TILE; k++) {
            float left[PATCH], right[PATCH];
#pragma unroll
            for (int i = 0; i < PATCH; i++) {
                left[i] = a_tiles[i][y][k];
                right[i] = b_tiles[i][k][x];
            }
#pragma unroll
            for (int i = 0; i < PATCH; i++)
#pragma unroll
                for (int j = 0; j < PATCH; j++)
                    sums[i][j] += left[i] * right[j];
        }
        __syncthreads();
    }
    warpreel_phase("store");
#pragma unroll
    for (int i = 0; i < PATCH; i++)
#pragma unroll
        for (int j = 0; j < PATCH; j++)
            if (row + i * TILE < n && column + j * TILE < n)
                c[(row + i * TILE) * n + column + j * TILE] = sums[i][j];
}

int main(int argc, char **argv) {
    return run_float_product(matmul_registers, PATCH * TILE, argc, argv);
}
