// Threads go round a loop with a barrier a different number of times.
#include "common.h"

__global__ void total(const int *in, int count, int *out) {
    __shared__ int sum;
    int t = threadIdx.x;
    if (t == 0)
        sum = 0;
    __syncthreads();
    for (int i = t; i < count; i += blockDim.x) {
        atomicAdd(&sum, in[i]);
#ifndef FIXED
        __syncthreads(); // fault: barrier-divergence
#endif
    }
    __syncthreads(); // fault: barrier-divergence
    if (t == 63)
        *out = sum;
}
int main() {
    int *out = zeros(1);
    total<<<1, 64>>>(counting(100), 100, out);
    return verdict(out, 1, [](int) { return triangle(100); });
}
