// Online softmax: one fold finds a row's maximum and its sum of exponentials together
//
//     in      98   100    99
//     most    98   100    100
//     sum     1    1.14   1.50      when the maximum rises by 2, the sum so far shrinks by exp(-2)
//
// Joining two such pairs is associative, but for rounding, so lanes can fold parts of a row. Each
// value is loaded twice and stored once, in one launch. The price is more exponentials.
//
// lesson: 4.12
// view: arrays
#include "softmax.h"

// Of some scores: the greatest, and the sum of exp(score - most).
struct Part {
    float most, sum;
};

__device__ Part join(Part a, Part b) {
    float most = fmaxf(a.most, b.most);
    return {most, a.sum * expf(a.most - most) + b.sum * expf(b.most - most)};
}

__global__ void softmax_online(const float *in, float *out, int n) {
    int row = own_row();
    if (row >= n)
        return;
    // Not minus infinity: joining two empty parts would subtract that from itself, and make NaN.
    Part part = {-FLT_MAX, 0};
    for (int i = threadIdx.x; i < n; i += WARP)
        part = join(part, {in[row * n + i], 1});
    // Lanes exchange in pairs, so all end with the whole row's part.
    for (int half = WARP / 2; half > 0; half /= 2)
        part = join(part, {__shfl_xor_sync(WHOLE_WARP, part.most, half),
                           __shfl_xor_sync(WHOLE_WARP, part.sum, half)});
    float scale = 1 / part.sum;
    for (int i = threadIdx.x; i < n; i += WARP)
        out[row * n + i] = expf(in[row * n + i] - part.most) * scale;
}

int main(int argc, char **argv) {
    Scores scores(argc, argv);
    softmax_online<<<scores.grid, scores.block>>>(scores.in.upload(), scores.out.device(),
                                                  scores.n);
    return scores.check_out();
}
