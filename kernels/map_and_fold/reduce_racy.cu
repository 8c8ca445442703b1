// A mistake on show: a reduction that lacks a barrier, and often gets away with it
//
//     3  1  7 0 4 1 6 3
//     7  2 13 3              thread 0 reads the 13, whether or not thread 2 has made it yet
//
// This is reduce_sequential.cu with no __syncthreads() in its loop. On a GPU the answer is often
// right, by luck. warpreel goes by what the program guarantees, and names the two lines that race.
//
// lesson: 4.6
// view: dataflow
// finding: shared-race
#include "reduce.h"

__global__ void reduce_racy(const int *in, int *sums, int count) {
    extern __shared__ int tile[];
    int t = threadIdx.x;
    load_tile(tile, in, count);

    warpreel_phase("fold");
    for (int half = blockDim.x / 2; half > 0; half /= 2)
        if (t < half)
            tile[t] += tile[t + half];
    __syncthreads();
    store_sum(sums, tile);
}

int main(int argc, char **argv) {
    return run_reduce(reduce_racy, size_argument(argc, argv, 16));
}
