// A helper takes its own extern __shared__ array for scratch space, and overwrites its caller's.
// says: scratch
#include <stdio.h>

#define COUNT 64

__device__ int block_sum(int value) {
    extern __shared__ int scratch[];
#ifdef FIXED
    int *sums = scratch + COUNT;
#else
    int *sums = scratch;
#endif
    sums[threadIdx.x] = value; // fault: shared-overlap
    for (int gap = COUNT / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (threadIdx.x < gap)
            sums[threadIdx.x] += sums[threadIdx.x + gap]; // fault: shared-overlap
    }
    __syncthreads();
    return sums[0];
}

__global__ void normalize(int *values) {
    extern __shared__ int row[];
    int value = row[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    int total = block_sum(value * value);
    values[threadIdx.x] = total - row[COUNT - 1 - threadIdx.x]; // fault: shared-overlap
}

int main(void) {
    int values[COUNT], *d_values;
    for (int i = 0; i < COUNT; i++)
        values[i] = 2;
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    normalize<<<1, COUNT, 2 * sizeof values>>>(d_values);
    cudaMemcpy(values, d_values, sizeof values, cudaMemcpyDeviceToHost);
    puts(values[0] == 4 * COUNT - 2 ? "ok" : "wrong");
}
