// Only some lanes vote with a full mask, while the rest wait at a barrier.
#include "common.h"

__global__ void count_odd(const int *in, int count, int *out) {
    __shared__ int odd;
    int t = threadIdx.x;
    unsigned votes = 0;
#ifdef FIXED
    votes = __ballot_sync(FULL, t < count && in[t] % 2);
#else
    if (t < count)
        votes = __ballot_sync(FULL, in[t] % 2); // fault: bad-warp-mask
#endif
    if (t == 0)
        odd = __popc(votes);
    __syncthreads();
    out[t] = odd;
}
int main() {
    int *out = zeros(32);
    count_odd<<<1, 32>>>(counting(20), 20, out);
    return verdict(out, 32, [](int) { return 10; });
}
