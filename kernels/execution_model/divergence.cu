// A divergent branch: a warp runs both sides in turn, each with half its lanes off
//
//     in     3 1  7 0  4 1  6 3
//     out   30 0 70 0 40 0 60 1      even places times 10, odd places over 2
//
// The 32 lanes of a warp share their instructions. Where they disagree at an `if`, the warp splits:
// it runs one side while the other lanes wait, then the other side, and rejoins after the `if`.
// Every warp pays for both sides.
//
// lesson: 1.5
// view: lanes
#include "branch.h"

__global__ void branch_by_lane(const int *in, const int *factors, const int *divisors, int *out,
                               int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int value = in[i];
    if (i % 2 == 0)
        value = value * factors[i];
    else
        value = value / divisors[i];
    out[i] = value;
}

int main(int argc, char **argv) {
    return run_branch(branch_by_lane, 1, size_argument(argc, argv, 64));
}
