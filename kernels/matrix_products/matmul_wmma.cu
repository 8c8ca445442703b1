// A matrix product on tensor cores: each warp multiplies tiles of 16 by 16 with wmma
//
//     lane of each pair in a tile    0 1 2 3      a row of 8 halves is spread over 4 lanes,
//                                    4 5 6 7      and 8 such rows over the warp
//
// All 32 lanes pass the same pointer, and each gets a few elements of the tile. One request reads
// 16 bytes of each of 8 rows, so it uses half of every sector that it touches.
//
// lesson: 10.4
// view: memory
#include "product.h"

__global__ void multiply(const half *a, const half *b, float *c, int n) {
    int warp = threadIdx.x / WARP;
    int row = blockIdx.y * SIDE + warp / 2 * TILE, column = blockIdx.x * SIDE + warp % 2 * TILE;
    TileOfA left;
    TileOfB right;
    TileOfSums sums;
    wmma::fill_fragment(sums, 0.0f);
    for (int k = 0; k < n; k += TILE) {
        wmma::load_matrix_sync(left, &a[row * n + k], n);
        wmma::load_matrix_sync(right, &b[k * n + column], n);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::store_matrix_sync(&c[row * n + column], sums, n, wmma::mem_row_major);
}

int main(int argc, char **argv) {
    return run_product(multiply, argc, argv);
}
