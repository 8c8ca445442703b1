#include "rules.h"

__global__ void apply_rules(const unsigned *in, unsigned *out, int rounds, int n) {
    int i = blockIdx.x * blockDim.x + (threadIdx.x % 32) * 4 + threadIdx.x / 32;
    if (i >= n)
        return;
    unsigned x = in[i];
    if (i % 4 == 0)
        x = rule_0(x, rounds);
    else if (i % 4 == 1)
        x = rule_1(x, rounds);
    else if (i % 4 == 2)
        x = rule_2(x, rounds);
    else
        x = rule_3(x, rounds);
    out[i] = x;
}
