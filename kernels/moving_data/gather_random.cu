// A gather with random indices: nearly a sector for every lane
//
//     indices   201  17 130  64
//     out       301 117 230 164
//
// The same kernel as in gather_ordered.cu, and the same number of values. In a large array each
// lane lands in a sector of its own, and uses 4 of its 32 bytes.
//
// lesson: 7.4
// view: memory
// beside: gather-ordered
#include "../primitives/map.h"
#include "moving.h"

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 256);
    Move move(count, RANDOM);
    primitives::gather(move.in.upload(), move.indices.upload(), move.out.device(), count);
    return move.check_as(GATHER);
}
