// The index lacks blockIdx, so every block writes the same cells.
#include "common.h"

__global__ void fill(int *out) {
    int own = blockIdx.x * blockDim.x + threadIdx.x, index = threadIdx.x;
#ifdef FIXED
    index = own;
#endif
    out[index] = own; // fault: global-race
}
int main() {
    int *out = zeros(128);
    fill<<<2, 64>>>(out);
    return verdict(out, 128, [](int i) { return i; });
}
