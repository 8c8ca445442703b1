// Correct: a long loop whose barriers and votes look the same on every turn, while one thread counts.
#include "common.h"

__global__ void count_down(int *left) {
    __shared__ int remaining;
    if (threadIdx.x == 0)
        remaining = *left;
    bool more;
    do {
        __syncthreads();
        if (threadIdx.x == 40)
            remaining--;
        __syncthreads();
        more = remaining > 0;
    } while (more);
    int own = threadIdx.x == 40 ? 20000 : 0;
    while (__syncthreads_or(own > 0))
        own -= own > 0;
    if (threadIdx.x == 40)
        *left = remaining + own;
}
int main() {
    int *left = device_array(1, [](int) { return 20000; });
    count_down<<<1, 64>>>(left);
    return verdict(left, 1, [](int) { return 0; });
}
