// Runs one workload in CUDA, for warpreel.
#define KERNEL __global__
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define ATOMIC_ADD atomicAdd
#define THREAD_X threadIdx.x
#define THREAD_Y threadIdx.y
#define BLOCK_X blockIdx.x
#define BLOCK_Y blockIdx.y
#include "kernels.h"
#include "workload.h"

int main(int count, char **arguments) {
    Workload work = workload_new(count, arguments);
    size_t bytes = work.count * sizeof(int);
    size_t out_bytes = work.kind == HISTOGRAM ? BINS * sizeof(int) : bytes;
    int *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, out_bytes);
    if (work.kind == HISTOGRAM)
        cudaMemset(out, 0, out_bytes);
    cudaMemcpy(in, work.in, bytes, cudaMemcpyHostToDevice);
    void (*const kernels[KIND_COUNT])(const int *, int *, int) = {scan, stream, product, gather,
                                                                  histogram};
    dim3 grid(work.grid[0], work.grid[1]), block(work.block[0], work.block[1]);
    kernels[work.kind]<<<grid, block>>>(in, out, work.size);
    cudaMemcpy(work.out, out, out_bytes, cudaMemcpyDeviceToHost);
    return workload_finish(&work);
}
