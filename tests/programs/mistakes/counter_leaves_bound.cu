// A loop that should count down has a step of the wrong sign.
// says: moves away
#include "common.h"

__global__ void mix(int *out, int first, int step) {
    unsigned hash = 1;
    for (int i = first; i >= 0; i += step) // fault: hang
        hash = hash * 31 + i;
    out[threadIdx.x] = hash;
}
int main() {
    int *out = zeros(32), step = 1;
#ifdef FIXED
    step = -1;
#endif
    mix<<<1, 32>>>(out, 1, step);
    return verdict(out, 32, [](int) { return 32 * 31; });
}
