// A permuting scatter with no scattered store of the data: sort, then gather
//
//     indices   2 0 3 1
//     sources   0 1 2 3   ->   1 3 0 2      sorted by index
//     out       in[1] in[3] in[0] in[2]
//
// When the indices name each place once, sorting the places that values come from by the places
// that they go to gives the inverse permutation. Gathering by that is the same as scattering.
//
// lesson: 7.7
// view: dataflow
// launch: 12
#include "../primitives/primitives.h"
#include "moving.h"

using namespace primitives;

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Move move(count, RANDOM);
    Array<int> sources(count);
    fill_counting(sources);
    sort_by_key(move.indices.upload(), sources.upload(), count, bits_below(count));
    gather(move.in.upload(), sources.device(), move.out.device(), count);
    return move.check_as(SCATTER);
}
