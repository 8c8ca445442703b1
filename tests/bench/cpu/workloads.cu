// Runs one workload in CUDA, for warpreel.
#define KERNEL __global__
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define THREAD_X threadIdx.x
#define THREAD_Y threadIdx.y
#define BLOCK_X blockIdx.x
#define BLOCK_Y blockIdx.y
#include "kernels.h"
#include "workload.h"

int main(int count, char **arguments) {
    Workload work = workload_new(count, arguments);
    size_t bytes = work.count * sizeof(int);
    int *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, work.in, bytes, cudaMemcpyHostToDevice);
    auto kernel = work.kind == SCAN ? scan : work.kind == STREAM ? stream : product;
    dim3 grid(work.grid[0], work.grid[1]), block(work.block[0], work.block[1]);
    kernel<<<grid, block>>>(in, out, work.size);
    cudaMemcpy(work.out, out, bytes, cudaMemcpyDeviceToHost);
    return workload_finish(&work);
}
