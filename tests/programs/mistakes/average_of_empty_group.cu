// Some groups are empty, and their average divides by zero.
#include "common.h"

__global__ void average(int *sums, const int *counts) {
    int sum = sums[threadIdx.x], count = counts[threadIdx.x];
#ifdef FIXED
    sums[threadIdx.x] = count ? sum / count + sum % count : 0;
#else
    sums[threadIdx.x] = sum / count; // warning: division-by-zero
#endif
}
int main() {
    int *sums = device_array(32, [](int i) { return i % 4 * 5; });
    average<<<1, 32>>>(sums, device_array(32, [](int i) { return i % 4; }));
    return verdict(sums, 32, [](int i) { return i % 4 ? 5 : 0; });
}
