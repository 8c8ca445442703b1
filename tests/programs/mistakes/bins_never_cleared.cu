// Atomics add to memory that cudaMalloc left as it was.
#include "common.h"

__global__ void histogram(const int *keys, int *bins) {
    atomicAdd(&bins[keys[threadIdx.x] % 4], 1); // fault: uninitialized-read
}
int main() {
    int *bins;
    cudaMalloc(&bins, 4 * sizeof(int));
#ifdef FIXED
    cudaMemset(bins, 0, 4 * sizeof(int));
#else
    cudaMemset(bins, 0, 4);
#endif
    histogram<<<1, 64>>>(counting(64), bins);
    return verdict(bins, 4, [](int) { return 16; });
}
