// A histogram by global atomics: every thread of the grid queues at the same few bins
//
//     in     3 1 1 0 3 1
//     bins   1 3 0 2
//
// One atomic for each value, on ten addresses. It is right, and it is as slow as the fullest bin.
//
// lesson: 8.7
// view: dataflow
#include "histogram.h"

// `bins` starts as zeros.
__global__ void histogram_global(const int *in, int *bins, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicAdd(&bins[in[i]], 1);
}

int main(int argc, char **argv) {
    Histogram job(argc, argv);
    histogram_global<<<blocks_for(job.count), threads_for(job.count)>>>(
        job.in.upload(), job.bins.upload(), job.count);
    return job.check_bins();
}
