// The kernel of the two programs that divide: enough divisions for each load that they set the
// time.
#ifndef WARPREEL_KERNELS_DIVIDE_H
#define WARPREEL_KERNELS_DIVIDE_H

#include "../gallery.h"

const int DIVISIONS = 64;

template <class Divide> __host__ __device__ int divide_often(Divide divide, int start) {
    int value = start;
#pragma unroll
    for (int turn = 0; turn < DIVISIONS; turn++)
        value = divide(value) + 1000 * start;
    return value;
}

template <class Divide> __global__ void divide_all(const int *in, int *out, Divide by, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = divide_often(by, in[i]);
}

template <class Divide> int run_divide(Divide divide, int count) {
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = divide_often(divide, in[i]);
    divide_all<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(), divide, count);
    return check(out, expected);
}

#endif
