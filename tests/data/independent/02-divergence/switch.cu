#include "rules.h"

__global__ void apply_rules(const unsigned *in, unsigned *out, int rounds, int n) {
    int rule = threadIdx.x >> 5;
    int i = blockIdx.x * 128 + (threadIdx.x & 31) * 4 + rule;
    if (i < n) {
        switch (rule) {
        case 0:
            out[i] = rule_0(in[i], rounds);
            break;
        case 1:
            out[i] = rule_1(in[i], rounds);
            break;
        case 2:
            out[i] = rule_2(in[i], rounds);
            break;
        default:
            out[i] = rule_3(in[i], rounds);
        }
    }
}
