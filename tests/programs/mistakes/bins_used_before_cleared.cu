// No barrier stands between clearing the shared bins and adding to them.
#include "common.h"

__global__ void histogram(const int *keys, int *bins) {
    __shared__ int own[4];
    int t = threadIdx.x;
    if (t >= 60)
        own[t - 60] = 0; // fault: shared-race
#ifdef FIXED
    __syncthreads();
#endif
    atomicAdd(&own[keys[t] % 4], 1); // fault: shared-race
    __syncthreads();
    if (t < 4)
        bins[t] = own[t];
}
int main() {
    int *bins = zeros(4);
    histogram<<<1, 64>>>(counting(64), bins);
    return verdict(bins, 4, [](int) { return 16; });
}
