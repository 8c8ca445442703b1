// A fence for the block does not reach the other block that takes the last ticket.
#include "common.h"

__global__ void total(int *parts, int *tickets, int *out) {
    parts[blockIdx.x] = blockIdx.x + 1; // fault: global-race
#ifdef FIXED
    __threadfence();
#else
    __threadfence_block();
#endif
    if (atomicAdd(tickets, 1) == 1)
        *out = parts[0] + parts[1]; // fault: global-race
}
int main() {
    int *out = zeros(1);
    total<<<2, 1>>>(zeros(2), zeros(1), out);
    return verdict(out, 1, [](int) { return 3; });
}
