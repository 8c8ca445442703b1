// A scatter with ordered indices: the stores fill whole sectors
//
//     indices     0   1   2   3
//     out       100 101 102 103
//
// Stores coalesce by the same rule as loads: 32 neighbouring ints are 4 sectors.
//
// lesson: 7.5
// view: memory
#include "../primitives/map.h"
#include "moving.h"

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 256);
    Move move(count, ORDERED);
    primitives::scatter(move.in.upload(), move.indices.upload(), move.out.device(), count);
    return move.check_as(SCATTER);
}
