// One kernel for the three programs that read with a shift and a stride.
#ifndef WARPREEL_KERNELS_COPY_H
#define WARPREEL_KERNELS_COPY_H

#include "../gallery.h"

const int MOST_COPIED = 1 << 25;

__global__ void copy(const int *in, int *out, int count, int shift, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[shift + stride * i];
}

inline int run_copy(int count, int shift, int stride) {
    Array<int> in(shift + stride * count), out(count), expected(count);
    fill_counting(in);
    for (int i = 0; i < count; i++)
        expected[i] = in[shift + stride * i];
    copy<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(), count, shift,
                                                    stride);
    return check(out, expected);
}

#endif
