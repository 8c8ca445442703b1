// Correct: the lanes that pass a test take their places with one atomic between them.
#include "common.h"

__global__ void keep_odd(const int *in, int *kept, int *sum) {
    int value = in[blockIdx.x * blockDim.x + threadIdx.x], lane = threadIdx.x % 32, first;
    if (value % 2) {
        unsigned active = __activemask();
        int leader = __ffs(active) - 1;
        if (lane == leader)
            first = atomicAdd(sum, __popc(active));
        first = __shfl_sync(active, first, leader);
        kept[first + __popc(active & ((1u << lane) - 1))] = 1;
    }
}
int main() {
    int *kept = zeros(100);
    keep_odd<<<2, 100>>>(counting(200), kept, zeros(1));
    return verdict(kept, 100, [](int) { return 1; });
}
