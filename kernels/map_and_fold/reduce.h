// What the reductions share. A kernel here sums a value a thread into one sum a block; the host
// launches it again on those sums, until one is left.
#ifndef WARPREEL_KERNELS_REDUCE_H
#define WARPREEL_KERNELS_REDUCE_H

#include "../gallery.h"

typedef void ReduceKernel(const int *in, int *sums, int count);

// The start of a reduction in shared memory. Zeros fill the block past the last value.
__device__ inline void load_tile(int *tile, const int *in, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    warpreel_phase("load");
    tile[threadIdx.x] = i < count ? in[i] : 0;
    __syncthreads();
}

__device__ inline void store_sum(int *sums, const int *tile) {
    warpreel_phase("store");
    if (threadIdx.x == 0)
        sums[blockIdx.x] = tile[0];
}

// A block has a power of two of threads, from `least` up, and a shared int for each.
inline void reduce(ReduceKernel *kernel, int least, const int *in, int *total, int count) {
    int threads = least;
    while (threads < count && threads < THREADS)
        threads *= 2;
    Array<int> sums(blocks_for(count, threads));
    kernel<<<sums.count, threads, threads * sizeof(int)>>>(
        in, sums.count > 1 ? sums.device() : total, count);
    if (sums.count > 1)
        reduce(kernel, least, sums.device(), total, sums.count);
}

// A whole program: sums `count` digits and checks the result.
inline int run_reduce(ReduceKernel *kernel, int count, int least = 1) {
    Array<int> in(count), total(1), expected(1);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[0] += in[i];
    reduce(kernel, least, in.upload(), total.device(), count);
    show("in", in);
    return check(total, expected, "total");
}

#endif
