// The host's side of the two programs that multiply some values and divide the others.
#ifndef WARPREEL_KERNELS_BRANCH_H
#define WARPREEL_KERNELS_BRANCH_H

#include "../gallery.h"

typedef void BranchKernel(const int *in, const int *factors, const int *divisors, int *out,
                          int count);

// The kernel multiplies `run` values, divides the next `run`, and so on.
inline int run_branch(BranchKernel *kernel, int run, int count) {
    Array<int> in(count), factors(count), divisors(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++) {
        factors[i] = 10;
        divisors[i] = 2;
        expected[i] = i / run % 2 == 0 ? in[i] * factors[i] : in[i] / divisors[i];
    }
    kernel<<<blocks_for(count), threads_for(count)>>>(in.upload(), factors.upload(),
                                                      divisors.upload(), out.device(), count);
    show("in", in);
    return check(out, expected);
}

#endif
