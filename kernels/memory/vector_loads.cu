// Vector loads: 16 bytes a lane take a quarter of the requests, and need alignment
//
//     in    3 1  7 0   4 1  6 3   2  5
//     out   6 2 14 0   8 2 12 6   4 10      two int4s, and two values left over
//
// An int4 must lie at a multiple of 16 bytes. cudaMalloc's pointers do; `in + 1` does not, and
// casting that would be a fault. The values that fill no int4 are done one by one.
//
// lesson: 2.9
// view: memory
#include "../gallery.h"

__global__ void double_by_fours(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int fours = count / 4;
    if (i < fours) {
        int4 four = ((const int4 *)in)[i];
        ((int4 *)out)[i] = make_int4(2 * four.x, 2 * four.y, 2 * four.z, 2 * four.w);
    }
    if (i < count % 4)
        out[4 * fours + i] = 2 * in[4 * fours + i];
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 128);
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = 2 * in[i];
    double_by_fours<<<blocks_for(count / 4), threads_for(count / 4)>>>(in.upload(), out.device(),
                                                                       count);
    show("in", in);
    return check(out, expected);
}
