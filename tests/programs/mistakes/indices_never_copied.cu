// The indices of a gather are allocated and never filled.
#include "common.h"

__global__ void gather(const int *in, const int *indices, int *out) {
    int source = indices[threadIdx.x]; // fault: uninitialized-read
    out[threadIdx.x] = in[source];
}
int main() {
    int *indices, *out = zeros(32);
    cudaMalloc(&indices, 32 * sizeof(int));
#ifdef FIXED
    cudaMemcpy(indices, counting(32), 32 * sizeof(int), cudaMemcpyDeviceToDevice);
#endif
    gather<<<1, 32>>>(counting(33), indices, out);
    return verdict(out, 32, [](int i) { return i + 2; });
}
