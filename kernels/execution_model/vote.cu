// Vote and ballot: the lanes of a warp answer a question together
//
//     in       3  1  7  0  4  1  6  3
//     ballot   0  0  1  0  0  0  1  0      is the value over 5?
//     out     -1 -1  0 -1 -1 -1  1 -1      its rank among those of its warp
//
// A ballot hands every lane one word, with a bit for each lane's answer. Counting the bits below
// one's own is a scan of 32 flags in two instructions. Every lane in the mask must vote, so lanes
// past the end vote no and do not return early.
//
// lesson: 1.9
// view: lanes
#include "../gallery.h"

__global__ void rank_by_ballot(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % WARP;
    bool large = i < count && in[i] > 5;
    int rank = -1;
    if (__any_sync(WHOLE_WARP, large)) {
        unsigned ballot = __ballot_sync(WHOLE_WARP, large);
        if (large)
            rank = __popc(ballot & ((1U << lane) - 1));
    }
    if (i < count)
        out[i] = rank;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 32);
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0, rank = 0; i < count; i++) {
        if (i % WARP == 0)
            rank = 0;
        expected[i] = in[i] > 5 ? rank++ : -1;
    }
    rank_by_ballot<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(), count);
    show("in", in);
    return check(out, expected);
}
