// A running maximum starts from shared memory that nothing wrote.
#include "common.h"

__global__ void largest(const int *in, int *out) {
    __shared__ int row[64];
    int t = threadIdx.x;
#ifdef FIXED
    row[t] = 0;
#endif
    if (t < 40)
        row[t] = in[t];
    for (int gap = 32; gap > 0; gap /= 2) {
        __syncthreads();
        if (t < gap)
            row[t] = row[t + gap] > row[t] ? row[t + gap] : row[t]; // fault: uninitialized-read
    }
    if (t == 0)
        *out = row[0];
}
int main() {
    int *out = zeros(1);
    largest<<<1, 64>>>(counting(40), out);
    return verdict(out, 1, [](int) { return 40; });
}
