// A padded transpose: one unused word in each row removes the bank conflicts
//
//     bank of tile[row][0]   0 0 0 0 ...      with rows of 32 words
//                            0 1 2 3 ...      with rows of 33
//
// Each row now starts one bank further on, so a column is spread over all 32 banks and is read at
// once. The kernel is in transpose_tile.h.
//
// lesson: 2.8
// view: memory
// beside: transpose-tiled
#include "transpose_tile.h"

int main(int argc, char **argv) {
    return run_transpose(transpose_tiled<1>, argc, argv);
}
