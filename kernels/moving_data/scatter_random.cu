// A scatter with random indices: each store fills an eighth of a sector
//
//     in        100 101 102 103
//     indices     2   0   3   1
//     out       101 103 100 102
//
// This is worse than a random gather. If a partly written sector leaves the cache, memory must
// read the rest of it before writing it back.
//
// lesson: 7.6
// view: memory
// beside: scatter-ordered
#include "../primitives/map.h"
#include "moving.h"

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 256);
    Move move(count, RANDOM);
    primitives::scatter(move.in.upload(), move.indices.upload(), move.out.device(), count);
    return move.check_as(SCATTER);
}
