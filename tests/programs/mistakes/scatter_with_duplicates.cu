// Two threads scatter different values to one index.
#include "common.h"

__global__ void scatter(const int *in, const int *indices, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[indices[i]] = in[i]; // fault: global-race
}
int main() {
    int *out = zeros(128), twin = 3;
#ifdef FIXED
    twin = 100;
#endif
    int *indices = device_array(128, [=](int i) { return i == 100 ? twin : i; });
    scatter<<<2, 64>>>(counting(128), indices, out);
    return verdict(out, 128, [](int i) { return i + 1; });
}
