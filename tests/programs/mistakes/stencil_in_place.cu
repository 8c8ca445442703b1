// Each block's edge reads what the neighbouring block writes.
#include "common.h"

__global__ void shift(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int next = i + 1 < count ? in[i + 1] : 0; // fault: global-race
    __syncthreads();
    out[i] = next; // fault: global-race
}
int main() {
    int *in = counting(128), *out = in;
#ifdef FIXED
    out = zeros(128);
#endif
    shift<<<4, 32>>>(in, out, 128);
    return verdict(out, 128, [](int i) { return i < 127 ? i + 2 : 0; });
}
