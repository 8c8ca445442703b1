// The input is freed before the kernel that reads it.
#include "common.h"

__global__ void copy(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x]; // fault: invalid-pointer
}
int main() {
    int *in = counting(32), *out = zeros(32);
#ifndef FIXED
    cudaFree(in); // fault: invalid-pointer
#endif
    copy<<<1, 32>>>(in, out);
    return verdict(out, 32, [](int i) { return i + 1; });
}
