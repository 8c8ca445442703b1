// A choice with no branch: the compiler selects a value, and the warp stays whole
//
//     in    3 1  7 0 4 1  6 3
//     out   0 0 99 0 0 0 99 0      99 where the value is over 5
//
// When both sides of a choice are cheap, it costs less to work out both and let each lane keep
// one than to split the warp. The lanes disagree here, yet no branch diverges.
//
// lesson: 1.7
// view: lanes
// beside: divergence
#include "../gallery.h"

__global__ void threshold(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int value = in[i];
    int level = value > 5 ? 99 : 0;
    out[i] = level;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 64);
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = in[i] > 5 ? 99 : 0;
    threshold<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(), count);
    show("in", in);
    return check(out, expected);
}
