// Hillis-Steele reads and writes one array in the same step.
#include "common.h"

__global__ void scan(int *data) {
    __shared__ int row[64];
    int t = threadIdx.x;
    row[t] = data[t];
    for (int gap = 1; gap < 64; gap *= 2) {
        __syncthreads();
        int left = t >= gap ? row[t - gap] : 0; // fault: shared-race
#ifdef FIXED
        __syncthreads();
#endif
        row[t] += left; // fault: shared-race
    }
    data[t] = row[t];
}
int main() {
    int *data = counting(64);
    scan<<<1, 64>>>(data);
    return verdict(data, 64, [](int i) { return triangle(i + 1); });
}
