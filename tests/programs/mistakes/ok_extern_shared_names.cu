// Right ways to use the dynamic shared memory under several names.
#include <stdio.h>

#define COUNT 64

template <class T> struct SharedMemory {
    __device__ operator T *() {
        extern __shared__ int raw[];
        return (T *)raw;
    }
};

__device__ void sum_into_first(int value) {
    extern __shared__ int sums[];
    sums[threadIdx.x] = value;
    for (int gap = COUNT / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (threadIdx.x < gap)
            sums[threadIdx.x] += sums[threadIdx.x + gap];
    }
    __syncthreads();
}

__device__ __noinline__ void add_one() {
    extern __shared__ int same[];
    same[threadIdx.x]++;
}

__global__ void disjoint(int *values) {
    extern __shared__ int counts[];
    extern __shared__ float weights[];
    counts[threadIdx.x] = values[threadIdx.x];
    weights[COUNT + threadIdx.x] = 2.0f;
    __syncthreads();
    values[threadIdx.x] = counts[COUNT - 1 - threadIdx.x] * weights[COUNT + 1];
}

__global__ void phases(int *values, int rounds) {
    extern __shared__ int counts[];
    extern __shared__ float weights[];
    int value = values[threadIdx.x], other = COUNT - 1 - threadIdx.x;
    for (int i = 0; i < rounds; i++) {
        counts[threadIdx.x] = value;
        __syncthreads();
        value = counts[other];
        __syncthreads();
        weights[threadIdx.x] = value + 1;
        __syncthreads();
        value = weights[other];
        __syncthreads();
    }
    values[threadIdx.x] = value;
}

__global__ void wide_view(int4 *values) {
    extern __shared__ int4 quads[];
    extern __shared__ int singles[];
    if (threadIdx.x < COUNT / 4)
        quads[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    singles[threadIdx.x] += 1;
    __syncthreads();
    if (threadIdx.x < COUNT / 4)
        values[threadIdx.x] = quads[threadIdx.x];
}

__global__ void redeclared(int *values) {
    extern __shared__ int counts[];
    counts[threadIdx.x] = 0;
    __syncthreads();
    sum_into_first(values[threadIdx.x]);
    int total = counts[0];
    __syncthreads();
    int *tile = SharedMemory<int>();
    tile[threadIdx.x] = total;
    __syncthreads();
    add_one();
    __syncthreads();
    values[threadIdx.x] = tile[1] + counts[2];
}

int main(void) {
    int values[COUNT], *d_values;
    for (int i = 0; i < COUNT; i++)
        values[i] = 1;
    cudaMalloc(&d_values, sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    disjoint<<<1, COUNT, 2 * sizeof values>>>(d_values);
    phases<<<1, COUNT, sizeof values>>>(d_values, 3);
    wide_view<<<1, COUNT, sizeof values>>>((int4 *)d_values);
    redeclared<<<1, COUNT, sizeof values>>>(d_values);
    cudaMemcpy(values, d_values, sizeof values, cudaMemcpyDeviceToHost);
    puts(values[3] == 2 * (6 * COUNT + 1) ? "ok" : "wrong");
}
