// Each block claims a job if it is free. Blocks that run together may all think that they won.
#include "common.h"

__global__ void claim(int *taken, int *has_won) {
#ifdef FIXED
    if (atomicExch(taken, 1) == 0) {
#else
    if (*taken == 0) { // fault: global-race
        *taken = 1; // fault: global-race
#endif
        has_won[blockIdx.x] = 1;
    }
}
int main() {
    int *has_won = zeros(2);
    claim<<<2, 1>>>(zeros(1), has_won);
    return verdict(has_won, 2, [](int i) { return i == 0; });
}
