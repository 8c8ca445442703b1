// A grid-stride loop: a grid of fixed size covers an input of any size
//
//     in       3 1  7 0 4 1
//     thread   0 1  2 3 0 1      a grid of 4 threads
//     out      6 2 14 0 8 2
//
// Each thread steps through the input by the number of threads in the grid. In every turn,
// neighbouring lanes take neighbouring values, so the accesses coalesce; giving each thread a
// stretch of its own would spread them out.
//
// lesson: 1.4
// view: lanes
#include "../gallery.h"

__global__ void grid_stride(const int *in, int *out, int count) {
    int stride = gridDim.x * blockDim.x;
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride)
        out[i] = 2 * in[i];
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 212);
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = 2 * in[i];
    grid_stride<<<2, WARP>>>(in.upload(), out.device(), count);
    show("in", in);
    return check(out, expected);
}
