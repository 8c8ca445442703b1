// A block hands its sum on with a flag, but no fence keeps the sum ahead of the flag.
#include "common.h"

__global__ void chain(int *sums, int *ready) {
    int block = blockIdx.x, before = 0;
    if (block > 0) {
        while (atomicAdd(&ready[block - 1], 0) == 0) {
        }
        __threadfence();
        before = sums[block - 1]; // fault: global-race
    }
    sums[block] = before + block + 1; // fault: global-race
#ifdef FIXED
    __threadfence();
#endif
    atomicExch(&ready[block], 1);
}
int main() {
    int *sums = zeros(8);
    chain<<<8, 1>>>(sums, zeros(8));
    return verdict(sums, 8, [](int i) { return triangle(i + 1); });
}
