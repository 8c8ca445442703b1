// A scan's shuffle sits inside the test for the lanes that use its result.
#include "common.h"

__global__ void scan(int *data) {
    int t = threadIdx.x, sum = data[t];
    for (int gap = 1; gap < 32; gap *= 2) {
#ifdef FIXED
        int left = __shfl_up_sync(FULL, sum, gap);
        if (t >= gap)
            sum += left;
#else
        if (t >= gap)
            sum += __shfl_up_sync(FULL, sum, gap); // fault: bad-warp-mask
#endif
    }
    data[t] = sum;
}
int main() {
    int *data = counting(32);
    scan<<<1, 32>>>(data);
    return verdict(data, 32, [](int i) { return triangle(i + 1); });
}
