// A fused dot product: the map feeds the fold in a register, for half the bytes
//
//     a       3 1 7
//     b       2 5 1
//     total   18
//
// Each product is summed by the thread that made it and never reaches memory. That leaves 8 bytes
// for each pair, which is the least there can be, and one launch.
//
// lesson: 4.10
// view: timeline
// beside: dot-two-passes
#include "dot.h"

__global__ void dot_fused(const int *a, const int *b, int *total, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    add_to_total(total, i < count ? a[i] * b[i] : 0);
}

int main(int argc, char **argv) {
    Dot dot(argc, argv);
    dot_fused<<<blocks_for(dot.count), THREADS>>>(dot.a.upload(), dot.b.upload(),
                                                  dot.total.upload(), dot.count);
    return dot.check_total(2);
}
