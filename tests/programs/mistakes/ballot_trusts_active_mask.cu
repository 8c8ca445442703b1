// A vote in a loop takes its mask from __activemask(), which need not name every lane in the loop.
// says: __ballot_sync(0xffffffff, condition)
#include "common.h"

__global__ void count_odd(const int *values, int count, int *total) {
    int odd = 0;
#ifdef FIXED
    for (int i = threadIdx.x; i - (int)threadIdx.x < count; i += 32)
        odd += __popc(__ballot_sync(FULL, i < count && values[i] % 2));
#else
    for (int i = threadIdx.x; i < count; i += 32)
        odd += __popc(__ballot_sync(__activemask(), values[i] % 2)); // fault: bad-warp-mask
#endif
    if (threadIdx.x == 0)
        *total = odd;
}
int main() {
    int *total = zeros(1);
    count_odd<<<1, 32>>>(counting(80), 80, total);
    return verdict(total, 1, [](int) { return 40; });
}
