// Scatter-add by atomics: values that meet in one place take turns
//
//     in        3 1 7 0 4
//     indices   1 0 1 2 1
//     out       1 14 0           out[indices[i]] += in[i]
//
// A plain += is a load, an addition and a store, and two threads that did it at once would lose one
// value. An atomic does all three as one. The fewer the places, the longer the queue at each.
//
// lesson: 7.8
// view: dataflow
#include "scatter_add.h"

// `out` starts as zeros.
__global__ void scatter_add(const int *in, const int *indices, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicAdd(&out[indices[i]], in[i]);
}

int main(int argc, char **argv) {
    ScatterAdd job(argc, argv);
    scatter_add<<<blocks_for(job.count), threads_for(job.count)>>>(
        job.in.upload(), job.indices.upload(), job.out.upload(), job.count);
    return job.check_sums();
}
