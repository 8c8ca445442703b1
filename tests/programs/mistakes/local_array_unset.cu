// A thread's own bins are never cleared.
#include "common.h"

__global__ void count_keys(const int *keys, int count, int *out) {
    int bins[16];
#ifdef FIXED
    for (int i = 0; i < 16; i++)
        bins[i] = 0;
#endif
    for (int i = 0; i < count; i++)
        bins[keys[i]]++; // fault: uninitialized-read
    out[threadIdx.x] = bins[threadIdx.x + 1];
}
int main() {
    int *out = zeros(4);
    count_keys<<<1, 4>>>(counting(8), 8, out);
    return verdict(out, 4, [](int) { return 1; });
}
