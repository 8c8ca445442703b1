// Correct: threads take turns from last to first, on a volatile shared counter.
#include "common.h"

__global__ void take_turns(int *out) {
    __shared__ volatile int turn;
    __shared__ int sum;
    int t = threadIdx.x;
    if (t == 0) {
        turn = blockDim.x - 1;
        sum = 0;
    }
    __syncthreads();
    while (turn != t) {
    }
    __threadfence_block();
    out[t] = ++sum;
    __threadfence_block();
    turn = t - 1;
}
int main() {
    int *out = zeros(96);
    take_turns<<<1, 96>>>(out);
    return verdict(out, 96, [](int i) { return 96 - i; });
}
