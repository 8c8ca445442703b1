// A gather with ordered indices: as cheap as a copy
//
//     indices     0   1   2   3
//     out       100 101 102 103
//
// The hardware looks at addresses, not at how they were made. These happen to lie side by side, so
// a warp moves 4 sectors.
//
// lesson: 7.3
// view: memory
#include "../primitives/map.h"
#include "moving.h"

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 256);
    Move move(count, ORDERED);
    primitives::gather(move.in.upload(), move.indices.upload(), move.out.device(), count);
    return move.check_as(GATHER);
}
