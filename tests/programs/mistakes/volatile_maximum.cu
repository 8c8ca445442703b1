// A warp finds its maximum through volatile shared memory, with a branch and no __syncwarp.
#include "common.h"

__global__ void largest(int *data, int first_gap) {
    __shared__ volatile int row[32];
    int t = threadIdx.x;
    row[t] = data[t];
    __syncwarp();
    for (int gap = first_gap; gap > 0; gap /= 2) {
        if (t < gap && row[t + gap] > row[t]) // fault: shared-race
            row[t] = 32; // fault: shared-race
#ifdef FIXED
        __syncwarp();
#endif
    }
    data[t] = row[t];
}
int main() {
    int *data = counting(32);
    largest<<<1, 32>>>(data, 16);
    return verdict(data, 1, [](int) { return 32; });
}
