// An unsigned index below zero lands gigabytes away.
#include "common.h"

__global__ void shift(const int *in, int *out) {
    unsigned left = threadIdx.x - 1;
#ifdef FIXED
    left %= 32;
#endif
    out[threadIdx.x] = in[left]; // fault: out-of-bounds
}
int main() {
    int *out = zeros(32);
    shift<<<1, 32>>>(counting(32), out);
    return verdict(out, 32, [](int i) { return i ? i : 32; });
}
