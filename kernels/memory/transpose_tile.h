// The kernel of the tiled and the padded transpose, which differ only in the length of a tile's
// row.
#ifndef WARPREEL_KERNELS_TRANSPOSE_TILE_H
#define WARPREEL_KERNELS_TRANSPOSE_TILE_H

#include "transpose.h"

template <int PADDING> __global__ void transpose_tiled(const int *in, int *out, int side) {
    __shared__ int tile[TILE][TILE + PADDING];
    int x = threadIdx.x, y = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    // A warp copies a row of the input to a row of the tile.
    warpreel_phase("load");
    if (top + y < side && left + x < side)
        tile[y][x] = in[(top + y) * side + left + x];
    __syncthreads();

    // A warp copies a column of the tile to a row of the output.
    warpreel_phase("store");
    if (left + y < side && top + x < side)
        out[(left + y) * side + top + x] = tile[x][y];
}

#endif
