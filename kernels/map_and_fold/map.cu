// Map: one function applied to every value, each on its own
//
//     in    3 1  7 0  4
//     out   9 1 49 0 16
//
// No result depends on another, so all can be made at once, in any order: N of work, and a span
// that does not grow with N. Every other primitive is measured against this one.
//
// lesson: 4.1
// view: dataflow
#include "../gallery.h"

__host__ __device__ int square(int value) {
    return value * value;
}

__global__ void map_square(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = square(in[i]);
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = square(in[i]);
    map_square<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(), count);
    show("in", in);
    return check(out, expected);
}
