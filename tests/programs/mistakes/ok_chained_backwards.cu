// Correct: each block waits for the one after it, on a volatile flag behind a fence.
#include "common.h"

__global__ void chain(volatile int *sums, volatile int *ready) {
    __shared__ int after;
    int block = blockIdx.x;
    if (threadIdx.x == 0) {
        while (block + 1 < gridDim.x && !ready[block + 1]) {
        }
        after = block + 1 < gridDim.x ? sums[block + 1] : 0;
    }
    __syncthreads();
    if (threadIdx.x == 40)
        sums[block] = after + 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        ready[block] = 1;
    }
}
int main() {
    int *sums = zeros(20);
    chain<<<20, 64>>>(sums, zeros(20));
    return verdict(sums, 20, [](int i) { return 20 - i; });
}
