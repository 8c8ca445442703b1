// Each half of a warp synchronizes by itself, but reads from the other half.
#include "common.h"

__global__ void swap(int *data) {
    __shared__ int row[32];
    int t = threadIdx.x;
    row[t] = data[t]; // fault: shared-race
#ifdef FIXED
    __syncwarp();
#else
    __syncwarp(t < 16 ? 0xffffu : 0xffff0000u);
#endif
    data[t] = row[t ^ 16]; // fault: shared-race
}
int main() {
    int *data = counting(32);
    swap<<<1, 32>>>(data);
    return verdict(data, 32, [](int i) { return (i ^ 16) + 1; });
}
