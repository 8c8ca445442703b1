// The lanes past the end skip the shuffles, and the rest add what they did not offer.
#include "common.h"

__global__ void total(const int *in, int count, int *out) {
    int t = threadIdx.x, sum = t < count ? in[t] : 0;
    unsigned mask = FULL;
#ifndef FIXED
    mask = __ballot_sync(FULL, t < count);
    if (t >= count)
        return;
#endif
    for (int gap = 16; gap > 0; gap /= 2)
        sum += __shfl_down_sync(mask, sum, gap); // fault: bad-warp-mask
    if (t == 0)
        *out = sum;
}
int main() {
    int *out = zeros(1);
    total<<<1, 32>>>(counting(20), 20, out);
    return verdict(out, 1, [](int) { return triangle(20); });
}
