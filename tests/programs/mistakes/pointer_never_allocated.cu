// The function that allocates changes only its own copy of the pointer.
#include "common.h"

__global__ void fill(int *out) {
    out[threadIdx.x] = threadIdx.x; // fault: invalid-pointer
}
#ifdef FIXED
void allocate(int *&pointer) {
#else
void allocate(int *pointer) {
#endif
    cudaMalloc(&pointer, 32 * sizeof(int));
}
int main() {
    int *out = NULL;
    allocate(out);
    fill<<<1, 32>>>(out); // fault: invalid-pointer
    return cudaDeviceSynchronize() || verdict(out, 32, [](int i) { return i; });
}
