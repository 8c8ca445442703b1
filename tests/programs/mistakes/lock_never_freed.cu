// One path out of the critical section keeps the lock.
#include "common.h"

__global__ void add_odd(const int *in, int *lock, int *out) {
    int value = in[blockIdx.x * blockDim.x + threadIdx.x];
    while (atomicCAS(lock, 0, 1) != 0) { // fault: hang
    }
    __threadfence();
#ifndef FIXED
    if (value % 2 == 0)
        return;
#endif
    *out += value % 2;
    __threadfence();
    atomicExch(lock, 0);
}
int main() {
    int *out = zeros(1);
    add_odd<<<3, 64>>>(counting(192), zeros(1), out);
    return verdict(out, 1, [](int) { return 96; });
}
