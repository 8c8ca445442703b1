// A reduction by shuffles: lanes read each other's registers, with no barrier in a warp
//
//     3  1  7 0 4 1 6 3
//     7  2 13 3 . . . .      each lane adds the value 4 lanes up; then 2; then 1
//     25
//
// A shuffle's mask says which lanes take part; it switches none off. So all 32 lanes add in every
// round, though only the low ones make anything of use. Shared memory holds just a sum for each
// warp. The loop is in warp_sum.h.
//
// lesson: 4.5
// view: dataflow
#include "reduce.h"
#include "warp_sum.h"

__global__ void reduce_shuffle(const int *in, int *sums, int count) {
    __shared__ int warp_sums[THREADS / WARP];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    int warps = blockDim.x / WARP;

    // Each warp sums its own values.
    warpreel_phase("warps");
    int sum = warp_sum(i < count ? in[i] : 0);
    if (warps > 1) {
        if (t % WARP == 0)
            warp_sums[t / WARP] = sum;
        __syncthreads();

        // The first warp sums the sums.
        warpreel_phase("block");
        if (t < WARP)
            sum = warp_sum(t < warps ? warp_sums[t] : 0);
    }
    if (t == 0)
        sums[blockIdx.x] = sum;
}

int main(int argc, char **argv) {
    return run_reduce(reduce_shuffle, size_argument(argc, argv, WARP), WARP);
}
