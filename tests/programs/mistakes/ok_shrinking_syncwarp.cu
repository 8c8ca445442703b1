// Correct: each round of a reduction synchronizes only the lanes that are still at work.
#include "common.h"

__global__ void total(int *data) {
    __shared__ int row[64];
    int t = threadIdx.x;
    row[t] = data[t];
    __syncthreads();
    for (int gap = 32; gap > 0 && t < gap; gap /= 2) {
        row[t] += row[t + gap];
        __syncwarp(FULL >> (32 - gap));
    }
    __syncthreads();
    data[t] = row[0];
}
int main() {
    int *data = counting(64);
    total<<<1, 64>>>(data);
    return verdict(data, 64, [](int) { return triangle(64); });
}
