// A thread waits on a plain flag, which the compiler reads only once.
#include "common.h"

__global__ void hand_over(int *out) {
#ifdef FIXED
    __shared__ volatile int ready;
#else
    __shared__ int ready;
#endif
    if (threadIdx.x == 0)
        ready = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        while (!ready) { // fault: hang
        }
    }
    if (threadIdx.x == 32)
        ready = 1;
    out[threadIdx.x] = 1;
}
int main() {
    int *out = zeros(64);
    hand_over<<<1, 64>>>(out);
    return verdict(out, 64, [](int) { return 1; });
}
