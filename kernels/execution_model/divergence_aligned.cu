// The same branch aligned to warps: each warp takes one side, and no lane waits
//
//     in     3  1  7 ...   8 5 2 ...
//     out   30 10 70 ...   4 2 1 ...      32 values times 10, then 32 over 2
//
// Half the threads still multiply and half divide. But divergence is a matter within a warp:
// different warps go their own ways for free.
//
// lesson: 1.6
// view: lanes
// beside: divergence
#include "branch.h"

__global__ void branch_by_warp(const int *in, const int *factors, const int *divisors, int *out,
                               int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int value = in[i];
    if (i / WARP % 2 == 0)
        value = value * factors[i];
    else
        value = value / divisors[i];
    out[i] = value;
}

int main(int argc, char **argv) {
    return run_branch(branch_by_warp, WARP, size_argument(argc, argv, 64));
}
