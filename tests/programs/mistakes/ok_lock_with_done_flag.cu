// Correct: the older form of lock, with its work inside the loop, in shared and in global memory.
#include "common.h"

__device__ void add_under(int *lock, int *sum, int value) {
    for (bool done = false; !done;) {
        if (atomicExch(lock, 1) == 0) {
            __threadfence();
            *sum += value;
            done = true;
            __threadfence();
            *(volatile int *)lock = 0;
        }
    }
}
__global__ void total(const int *in, int *lock, int *out) {
    __shared__ int own_lock, own_sum;
    if (threadIdx.x == 0)
        own_lock = own_sum = 0;
    __syncthreads();
    add_under(&own_lock, &own_sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0)
        add_under(lock, out, own_sum);
}
int main() {
    int *out = zeros(1);
    total<<<5, 80>>>(counting(400), zeros(1), out);
    return verdict(out, 1, [](int) { return triangle(400); });
}
