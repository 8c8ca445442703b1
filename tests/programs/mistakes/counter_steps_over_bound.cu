// A strided loop tests its bound with !=, and most threads step over it.
// says: steps over
#include "common.h"

__global__ void mix(int *out, int count) {
    unsigned hash = 1;
#ifdef FIXED
    for (int i = threadIdx.x; i < count; i += blockDim.x)
#else
    for (int i = threadIdx.x; i != count; i += blockDim.x) // fault: hang
#endif
        hash = hash * 31 + i;
    out[threadIdx.x] = hash;
}
int main() {
    int *out = zeros(32);
    mix<<<1, 32>>>(out, 64);
    return verdict(out, 32, [](int i) { return (31 + i) * 31 + i + 32; });
}
