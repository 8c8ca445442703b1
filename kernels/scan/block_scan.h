// Inclusive scans of a value a thread: over a warp by shuffles, and over a block from those.
#ifndef WARPREEL_KERNELS_BLOCK_SCAN_H
#define WARPREEL_KERNELS_BLOCK_SCAN_H

#include "scan.h"

// The flat scan, in registers. All 32 lanes must call it; the first `length` get their sums.
__device__ inline int warp_scan(int value, int length = WARP) {
    int lane = threadIdx.x % WARP;
    for (int gap = 1; gap < length; gap *= 2) {
        int left = __shfl_up_sync(WHOLE_WARP, value, gap);
        if (lane >= gap)
            value += left;
    }
    return value;
}

// Every thread of the block must call it. Between two calls there must be a barrier.
__device__ inline int block_scan(int value) {
    __shared__ int totals[WARP];
    int t = threadIdx.x;
    int warp = t / WARP;
    int warps = blockDim.x / WARP;

    // Each warp scans its own values, and its last lane then holds its total.
    int sum = warp_scan(value);
    if (t % WARP == WARP - 1)
        totals[warp] = sum;
    __syncthreads();

    // A block has at most 32 warps, so one warp can scan their totals.
    warpreel_phase("scan totals");
    if (warp == 0) {
        int total = warp_scan(t < warps ? totals[t] : 0, warps);
        if (t < warps)
            totals[t] = total;
    }
    __syncthreads();

    // Each warp adds all that came before it.
    warpreel_phase("add");
    return warp > 0 ? totals[warp - 1] + sum : sum;
}

__global__ void scan_block(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    warpreel_phase("scan warps");
    int sum = block_scan(i < count ? in[i] : 0);
    if (i < count)
        out[i] = sum;
}

#endif
