// Every block waits for all the others. Their threads would fit, but not their shared memory.
// says: with their shared memory
#include "common.h"

const int SHARED_BYTES = 40000;

__global__ void meet(int *arrived) {
    extern __shared__ int ticket[];
    if (threadIdx.x == 0) {
        ticket[0] = atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) { // fault: residency-deadlock
        }
    }
    __syncthreads();
}
int main() {
    int *arrived = zeros(1), multiprocessors, each = 8;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
#ifdef FIXED
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 64, SHARED_BYTES);
#endif
    int blocks = each * multiprocessors;
    meet<<<blocks, 64, SHARED_BYTES>>>(arrived);
    return verdict(arrived, 1, [=](int) { return blocks; });
}
