// The host's side of the transposes. The size is the matrix's side.
#ifndef WARPREEL_KERNELS_TRANSPOSE_H
#define WARPREEL_KERNELS_TRANSPOSE_H

#include "../gallery.h"

// A block has TILE by TILE threads, so each warp is one row of it.
const int TILE = 32;

inline int run_transpose(void (*kernel)(const int *in, int *out, int side), int argc, char **argv) {
    int side = size_argument(argc, argv, TILE, 16384);
    Array<int> in(side * side), out(side * side), expected(side * side);
    fill_counting(in);
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            expected[column * side + row] = in[row * side + column];
    int tiles = blocks_for(side, TILE);
    kernel<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(in.upload(), out.device(), side);
    return check(out, expected);
}

#endif
