// A pipelined matrix product: cp.async copies the next tiles while the warps multiply these
//
//     copy      0  1  2  3          two buffers take turns
//     multiply     0  1  2  3
//
// A thread waits only for its own copies, so a barrier follows the wait. The same barrier tells
// that every warp is done with the other buffer. Each row is padded by 16 bytes, which puts the 8
// rows of a request in different banks.
//
// lesson: 10.5
// view: arrays
// flags: -arch=sm_80
#include "product.h"

#include <cuda_pipeline.h>

const int PIECE = 16 / sizeof(half), PITCH = SIDE + PIECE;

// Each thread copies one piece of 16 bytes.
__device__ void start_copy(half (*to)[PITCH], const half *from, int n) {
    int row = threadIdx.x / (SIDE / PIECE), column = threadIdx.x % (SIDE / PIECE) * PIECE;
    __pipeline_memcpy_async(&to[row][column], &from[row * n + column], 16);
}

__global__ void multiply(const half *a, const half *b, float *c, int n) {
    __shared__ __align__(32) half a_tiles[2][SIDE][PITCH], b_tiles[2][SIDE][PITCH];
    int warp = threadIdx.x / WARP, row = warp / 2 * TILE, column = warp % 2 * TILE;
    a += blockIdx.y * SIDE * n;
    b += blockIdx.x * SIDE;
    c += blockIdx.y * SIDE * n + blockIdx.x * SIDE;
    TileOfA left;
    TileOfB right;
    TileOfSums sums;
    wmma::fill_fragment(sums, 0.0f);
    start_copy(a_tiles[0], a, n);
    start_copy(b_tiles[0], b, n);
    __pipeline_commit();
    for (int k = 0, now = 0; k < n; k += SIDE, now ^= 1) {
        __pipeline_wait_prior(0);
        __syncthreads();
        if (k + SIDE < n) {
            start_copy(a_tiles[now ^ 1], &a[k + SIDE], n);
            start_copy(b_tiles[now ^ 1], &b[(k + SIDE) * n], n);
            __pipeline_commit();
        }
        for (int step = 0; step < SIDE; step += TILE) {
            wmma::load_matrix_sync(left, &a_tiles[now][row][step], PITCH);
            wmma::load_matrix_sync(right, &b_tiles[now][step][column], PITCH);
            wmma::mma_sync(sums, left, right, sums);
        }
    }
    wmma::store_matrix_sync(&c[row * n + column], sums, n, wmma::mem_row_major);
}

int main(int argc, char **argv) {
    return run_product(multiply, argc, argv);
}
