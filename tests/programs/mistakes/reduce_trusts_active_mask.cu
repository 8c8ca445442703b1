// A reduction in a branch takes __activemask() for all the lanes that took the branch.
#include "common.h"

__global__ void total(int *data, int count) {
    unsigned mask = __ballot_sync(FULL, threadIdx.x < count);
    if (threadIdx.x < count) {
#ifndef FIXED
        mask = __activemask();
#endif
        int sum = data[threadIdx.x];
        for (int gap = count / 2; gap > 0; gap /= 2)
            sum += __shfl_xor_sync(mask, sum, gap); // fault: bad-warp-mask
        data[threadIdx.x] = sum;
    }
}
int main() {
    int *data = counting(16);
    total<<<1, 32>>>(data, 16);
    return verdict(data, 16, [](int) { return triangle(16); });
}
