// A sequential reduction: folding the array in half packs both threads and words
//
//     3  1  7 0 4 1 6 3
//     7  2 13 3              the right half, added to the left
//     20 5
//     25
//
// Neighbouring lanes use neighbouring words, so there are no bank conflicts, and whole warps drop
// out. It adds the values out of order, so the operator must commute: see fold_in_order.cu.
//
// lesson: 4.4
// view: dataflow
// beside: reduce-interleaved
#include "reduce.h"

__global__ void reduce_sequential(const int *in, int *sums, int count) {
    extern __shared__ int tile[];
    int t = threadIdx.x;
    load_tile(tile, in, count);

    // The left half takes in the right half.
    warpreel_phase("fold");
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half)
            tile[t] += tile[t + half];
        __syncthreads();
    }
    store_sum(sums, tile);
}

int main(int argc, char **argv) {
    return run_reduce(reduce_sequential, size_argument(argc, argv, 16));
}
