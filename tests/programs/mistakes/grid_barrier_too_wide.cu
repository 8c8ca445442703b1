// Every block waits for all the others, but no GPU holds that many at once.
#include "common.h"

__global__ void meet(int *arrived) {
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) { // fault: residency-deadlock
        }
    }
    __syncthreads();
}
int main() {
    int *arrived = zeros(1), blocks = 2000;
#ifdef FIXED
    blocks = 16;
#endif
    meet<<<blocks, 1024>>>(arrived);
    return verdict(arrived, 1, [=](int) { return blocks; });
}
