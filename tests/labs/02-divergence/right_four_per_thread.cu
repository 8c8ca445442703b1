// A quarter of the threads take four neighbours each, so there is no branch on the rule.
#include "rules.h"

__global__ void apply_rules(const unsigned *in, unsigned *out, int rounds, int n) {
    int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (i < n)
        out[i] = rule_0(in[i], rounds);
    if (i + 1 < n)
        out[i + 1] = rule_1(in[i + 1], rounds);
    if (i + 2 < n)
        out[i + 2] = rule_2(in[i + 2], rounds);
    if (i + 3 < n)
        out[i + 3] = rule_3(in[i + 3], rounds);
}
