// Kernels that fault, take long or outgrow a trace buffer, as the argument says. All of them end.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__global__ void fine(int *out) { out[threadIdx.x] += threadIdx.x; }

__global__ void stray(int *out, size_t distance) {
    out[threadIdx.x] = 7;
    *(int *)((char *)out + distance) = 1;
}

__global__ void asserting(int *out) { assert(out[threadIdx.x] < 31); }

__global__ void slow(int *out, long long cycles) {
    out[threadIdx.x] = 7;
    for (long long start = clock64(); clock64() - start < cycles;) {}
}

__global__ void long_winded(volatile int *out) {
    for (int i = 0; i < 3000; i++) {
        out[threadIdx.x] = i;
        __syncthreads();
    }
}

__device__ int *kept;
__global__ void allocating() { *(kept = (int *)malloc(sizeof(int))) = 40; }
__global__ void adding(int *out) { out[31] = ++*kept; }

int main(int, char **words) {
    int *out, last = 0;
    cudaMalloc(&out, 32 * sizeof(int));
    cudaMemset(out, 0, 32 * sizeof(int));
    fine<<<1, 32>>>(out);
    fputs("the first kernel is done\n", stderr);
    if (!strcmp(words[1], "stray")) stray<<<1, 32>>>(out, 5 << 20);
    if (!strcmp(words[1], "misaligned")) stray<<<1, 32>>>(out, 2);
    if (!strcmp(words[1], "assert")) asserting<<<1, 32>>>(out);
    if (!strcmp(words[1], "slow")) slow<<<1, 32>>>(out, 15000000000);
    if (!strcmp(words[1], "long")) long_winded<<<1, 32>>>(out);
    if (!strcmp(words[1], "heap")) allocating<<<1, 1>>>(), adding<<<1, 1>>>(out);
    cudaError_t error = cudaMemcpy(&last, out + 31, sizeof last, cudaMemcpyDeviceToHost);
    printf("%s %d\n", cudaGetErrorName(error), last);
}
