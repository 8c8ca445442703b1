// Blocks share a counter, but update it with an atomic of block scope.
// says: atomic only among the threads of one block
#include "common.h"

__global__ void count(int *own, int *total) {
    atomicAdd_block(&own[blockIdx.x], 1);
    __syncthreads();
    if (threadIdx.x == 0) {
#ifdef FIXED
        atomicAdd(total, own[blockIdx.x]);
#else
        atomicAdd_block(total, own[blockIdx.x]); // fault: global-race
#endif
    }
}
int main() {
    int *total = zeros(1);
    count<<<4, 64>>>(zeros(4), total);
    return verdict(total, 1, [](int) { return 256; });
}
