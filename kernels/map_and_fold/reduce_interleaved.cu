// An interleaved reduction: the right tree, on the wrong threads
//
//     3 1 7 0 4 1 6 3
//     4   7   5   9        threads 0, 2, 4, 6
//     11      14           threads 0, 4
//     25                   thread 0
//
// A tree sums N values in log N rounds. Here each sum is made by the thread that sits on it, so the
// busy threads are spread out: every warp keeps running, with fewer and fewer of its lanes.
//
// lesson: 4.2
// view: dataflow
#include "reduce.h"

__global__ void reduce_interleaved(const int *in, int *sums, int count) {
    extern __shared__ int tile[];
    int t = threadIdx.x;
    load_tile(tile, in, count);

    // Every other remaining value takes in its right neighbour.
    warpreel_phase("fold");
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        if (t % (2 * gap) == 0)
            tile[t] += tile[t + gap];
        __syncthreads();
    }
    store_sum(sums, tile);
}

int main(int argc, char **argv) {
    return run_reduce(reduce_interleaved, size_argument(argc, argv, 16));
}
