// Correct: lanes recurse to different depths, through a pointer, and keep results on the heap.
#include "common.h"

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ int negate(int n) {
    return -n;
}
__device__ int (*functions[2])(int) = {fibonacci, negate};
__global__ void apply(int *out) {
    int t = threadIdx.x, *own = (int *)malloc(2 * sizeof(int));
    own[t % 2] = functions[t % 2](t % 12);
    __syncwarp();
    out[t] = __shfl_xor_sync(FULL, own[t % 2], 0);
    free(own);
}
int main() {
    int *out = zeros(32);
    apply<<<1, 32>>>(out);
    return verdict(out, 32, [](int i) {
        const int even[] = {0, 1, 3, 8, 21, 55};
        return i % 2 ? -(i % 12) : even[i % 12 / 2];
    });
}
