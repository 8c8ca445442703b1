// Timing inside a kernel: each block reads its multiprocessor's cycle counter
//
//     in       3 1  7 0
//     out      9 1 49 0
//     cycles   the counter after the work, minus the counter before
//
// Each multiprocessor has its own counter, so only differences within a block mean anything. They
// include the cycles that other warps used meanwhile. On the CPU engine the counter is a model.
//
// lesson: 3.3
// view: lanes
#include "../gallery.h"

__global__ void timed_square(const int *in, int *out, long long *cycles, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    long long start = clock64();
    if (i < count)
        out[i] = in[i] * in[i];
    // The block is done only when its slowest warp is.
    __syncthreads();
    if (threadIdx.x == 0)
        cycles[blockIdx.x] = clock64() - start;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 64);
    Array<int> in(count), out(count), expected(count);
    Array<long long> cycles(blocks_for(count));
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = in[i] * in[i];
    timed_square<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(),
                                                            cycles.device(), count);
    cycles.download();
    printf("Block 0 took %lld cycles.\n", cycles[0]);
    return check(out, expected);
}
