// The gap of a scan starts at 0, so doubling never ends the loop and its barriers.
#include "common.h"

__global__ void scan(int *data, int first_gap) {
    __shared__ int row[64];
    int t = threadIdx.x;
    row[t] = data[t];
    for (int gap = first_gap; gap < 64; gap *= 2) { // fault: hang
        __syncthreads();
        int left = t >= gap ? row[t - gap] : 0;
        __syncthreads();
        row[t] += left;
    }
    data[t] = row[t];
}
int main() {
    int *data = counting(64), first_gap = 0;
#ifdef FIXED
    first_gap = 1;
#endif
    scan<<<1, 64>>>(data, first_gap);
    return verdict(data, 64, [](int i) { return triangle(i + 1); });
}
