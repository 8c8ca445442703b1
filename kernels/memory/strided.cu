// Strided access: gaps between lanes are moved too, and thrown away
//
//     in    0 1 2 3 4 5 6 7 8 ...
//     out   0       4       8 ...      out[i] = in[4 * i]
//
// With a stride of 4 a warp moves 16 sectors and uses a quarter of each. From a stride of 8 on,
// every lane has a sector to itself. The kernel is in copy.h.
//
// lesson: 2.3
// view: memory
// beside: coalesced
#include "copy.h"

int main(int argc, char **argv) {
    return run_copy(size_argument(argc, argv, 32, MOST_COPIED), 0, 4);
}
