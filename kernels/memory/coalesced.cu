// Coalesced access: neighbouring lanes read neighbouring values
//
//     in    0 1 2 3 4 5 6 7
//     out   0 1 2 3 4 5 6 7      out[i] = in[i]
//
// Global memory moves in sectors of 32 bytes. A warp that reads 32 ints in a row, from the start of
// a sector, moves 4 sectors and uses every byte. The kernel is in copy.h.
//
// lesson: 2.1
// view: memory
#include "copy.h"

int main(int argc, char **argv) {
    return run_copy(size_argument(argc, argv, 32, MOST_COPIED), 0, 1);
}
