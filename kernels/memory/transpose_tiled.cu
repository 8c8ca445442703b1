// A tiled transpose: turning the tile in shared memory lets loads and stores both coalesce
//
//     in   0 1      out   0 2
//          2 3            1 3
//
// The trouble has moved to shared memory, though. A column of a 32 by 32 tile lies all in one
// bank, so the 32 lanes that read it take turns. The kernel is in transpose_tile.h.
//
// lesson: 2.7
// view: memory
// beside: transpose-naive
#include "transpose_tile.h"

int main(int argc, char **argv) {
    return run_transpose(transpose_tiled<0>, argc, argv);
}
