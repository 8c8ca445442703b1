// A thread's own bins are one too few.
#include "common.h"

#ifdef FIXED
#define BINS 9
#else
#define BINS 8
#endif
__global__ void count_keys(const int *keys, int count, int *out) {
    int bins[BINS] = {0};
    for (int i = 0; i < count; i++)
        bins[keys[i]]++; // fault: out-of-bounds
    out[threadIdx.x] = bins[threadIdx.x + 1];
}
int main() {
    int *out = zeros(4);
    count_keys<<<1, 4>>>(counting(8), 8, out);
    return verdict(out, 4, [](int) { return 1; });
}
