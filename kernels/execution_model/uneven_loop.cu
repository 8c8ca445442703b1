// A loop whose length depends on the data: a warp takes as long as its slowest lane
//
//     in    3 1 70 0 400
//     out   2 1  7 0   9      halvings that bring the value to 0
//
// Lanes leave the loop one by one and wait at its end, while the warp goes round again for those
// that are left. Sorting such work by its length puts like with like.
//
// lesson: 1.8
// view: lanes
#include "../gallery.h"

__host__ __device__ int count_halvings(int value) {
    int halvings = 0;
    while (value > 0) {
        value /= 2;
        halvings++;
    }
    return halvings;
}

__global__ void uneven_loop(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = count_halvings(in[i]);
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 32);
    Array<int> in(count), out(count), expected(count);
    for (int i = 0; i < count; i++) {
        in[i] = random_below(1000) >> random_below(10);
        expected[i] = count_halvings(in[i]);
    }
    uneven_loop<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(), count);
    show("in", in);
    return check(out, expected);
}
