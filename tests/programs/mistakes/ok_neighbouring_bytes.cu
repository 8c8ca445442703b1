// Correct: threads write neighbouring bytes and halves of the same words.
#include "common.h"

__global__ void mark(int *out) {
    __shared__ char bytes[64];
    __shared__ short halves[64];
    int t = threadIdx.x;
    bytes[t] = t;
    halves[t] = 1;
    __syncthreads();
    ((char *)out)[blockIdx.x * 64 + t] = bytes[63 - t] + halves[63 - t] + t - 63;
}
int main() {
    int *out = zeros(32);
    mark<<<2, 64>>>(out);
    return verdict(out, 32, [](int) { return 0x01010101; });
}
