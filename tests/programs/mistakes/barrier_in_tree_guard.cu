// The barrier of a tree reduction is inside the test for busy threads.
#include "common.h"

__global__ void total(int *data) {
    __shared__ int row[64];
    int t = threadIdx.x;
    row[t] = data[t];
    __syncthreads();
    for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
        if (t < gap) {
            row[t] += row[t + gap];
#ifndef FIXED
            __syncthreads(); // fault: barrier-divergence
#endif
        }
#ifdef FIXED
        __syncthreads();
#endif
    }
    __syncthreads(); // fault: barrier-divergence
    data[t] = row[0];
}
int main() {
    int *data = counting(64);
    total<<<1, 64>>>(data);
    return verdict(data, 64, [](int) { return triangle(64); });
}
