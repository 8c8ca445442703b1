// A histogram with private bins: each block counts in shared memory, and adds once
//
//     block 0   3 1 1   ->   0 2 0 1
//     block 1   0 3 1   ->   1 1 0 1
//     bins                   1 3 0 2
//
// Threads still collide, but only within a block, where atomics are cheap. Global memory sees ten
// atomics from each block, where it saw one from each thread.
//
// lesson: 8.8
// view: dataflow
// beside: histogram-global
#include "histogram.h"

// `bins` starts as zeros.
__global__ void histogram_private(const int *in, int *bins, int count) {
    __shared__ int own_bins[BINS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;

    // Shared memory does not start as zeros.
    warpreel_phase("clear");
    if (t < BINS)
        own_bins[t] = 0;
    __syncthreads();

    // The block counts its own values.
    warpreel_phase("count");
    if (i < count)
        atomicAdd(&own_bins[in[i]], 1);
    __syncthreads();

    // A thread for each bin passes the count on.
    warpreel_phase("merge");
    if (t < BINS)
        atomicAdd(&bins[t], own_bins[t]);
}

int main(int argc, char **argv) {
    Histogram job(argc, argv);
    histogram_private<<<blocks_for(job.count), threads_for(job.count)>>>(
        job.in.upload(), job.bins.upload(), job.count);
    return job.check_bins();
}
