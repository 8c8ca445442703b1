// The first warp adds 32 warp sums, though only four warps wrote one.
#include "common.h"

__device__ int warp_sum(int value) {
    for (int gap = 16; gap > 0; gap /= 2)
        value += __shfl_down_sync(FULL, value, gap);
    return value;
}
__global__ void total(const int *in, int *out) {
    __shared__ int sums[32];
    int t = threadIdx.x, sum = warp_sum(in[t]);
    if (t % 32 == 0)
        sums[t / 32] = sum;
    __syncthreads();
    if (t >= 32)
        return;
    sum = sums[t]; // fault: uninitialized-read
#ifdef FIXED
    sum = t < blockDim.x / 32 ? sum : 0;
#endif
    sum = warp_sum(sum);
    if (t == 0)
        *out = sum;
}
int main() {
    int *out = zeros(1);
    total<<<1, 128>>>(counting(128), out);
    return verdict(out, 1, [](int) { return triangle(128); });
}
