// A reduction with packed threads: the divergence goes, and bank conflicts come
//
//     3 1 7 0 4 1 6 3
//     4   7   5   9        threads 0, 1, 2, 3
//     11      14           threads 0, 1
//     25                   thread 0
//
// The same tree as in reduce_interleaved.cu, made by the lowest threads, so that whole warps drop
// out. But neighbouring lanes are now 2, 4, 8 ... words apart, and meet in the same banks.
//
// lesson: 4.3
// view: memory
#include "reduce.h"

__global__ void reduce_conflicted(const int *in, int *sums, int count) {
    extern __shared__ int tile[];
    int t = threadIdx.x;
    load_tile(tile, in, count);

    // Thread t makes the t-th sum of this level.
    warpreel_phase("fold");
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        int left = 2 * gap * t;
        if (left < blockDim.x)
            tile[left] += tile[left + gap];
        __syncthreads();
    }
    store_sum(sums, tile);
}

int main(int argc, char **argv) {
    return run_reduce(reduce_conflicted, size_argument(argc, argv, 256));
}
