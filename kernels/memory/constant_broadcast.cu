// Constant memory: one read serves a warp whose lanes all want the same value
//
//     in    3 1 7 0 4
//     out   12 15 11      weights 1 2 1 over each three neighbours
//
// In each turn of the loop every lane reads the same weight, which is broadcast. Lanes that asked
// for different constants would take turns, so the input, which differs by lane, stays global.
//
// lesson: 2.12
// view: dataflow
#include "../gallery.h"

const int TAPS = 3;
__constant__ int weights[TAPS];

__global__ void smooth(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int sum = 0;
    for (int tap = 0; tap < TAPS; tap++)
        sum += weights[tap] * in[i + tap];
    out[i] = sum;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 14);
    const int chosen[TAPS] = {1, 2, 1};
    Array<int> in(count + TAPS - 1), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        for (int tap = 0; tap < TAPS; tap++)
            expected[i] += chosen[tap] * in[i + tap];
    CHECK(cudaMemcpyToSymbol(weights, chosen, sizeof chosen));
    smooth<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(), count);
    show("in", in);
    return check(out, expected);
}
