// Softmax in three kernels: each row's maximum, its exponentials and their sum, and a division
//
//     in          98     99    100
//     shifted     -2     -1      0      less the maximum
//     exp      0.135  0.368      1      their sum is 1.503
//     out      0.090  0.245  0.665      divided by that
//
// Taking the maximum away changes no result, and keeps the exponentials finite. Each value is
// loaded three times and stored twice, with little arithmetic between.
//
// lesson: 4.11
// view: arrays
// launch: 1
#include "softmax.h"

__global__ void find_maxima(const float *in, float *maxima, int n) {
    int row = own_row();
    if (row >= n)
        return;
    float most = -FLT_MAX;
    for (int i = threadIdx.x; i < n; i += WARP)
        most = fmaxf(most, in[row * n + i]);
    for (int half = WARP / 2; half > 0; half /= 2)
        most = fmaxf(most, __shfl_down_sync(WHOLE_WARP, most, half));
    if (threadIdx.x == 0)
        maxima[row] = most;
}

__global__ void exponentiate(const float *in, const float *maxima, float *out, float *sums, int n) {
    int row = own_row();
    if (row >= n)
        return;
    float most = maxima[row], sum = 0;
    for (int i = threadIdx.x; i < n; i += WARP) {
        float power = expf(in[row * n + i] - most);
        out[row * n + i] = power;
        sum += power;
    }
    for (int half = WARP / 2; half > 0; half /= 2)
        sum += __shfl_down_sync(WHOLE_WARP, sum, half);
    if (threadIdx.x == 0)
        sums[row] = sum;
}

__global__ void divide(float *out, const float *sums, int n) {
    int row = own_row();
    if (row >= n)
        return;
    float scale = 1 / sums[row];
    for (int i = threadIdx.x; i < n; i += WARP)
        out[row * n + i] *= scale;
}

int main(int argc, char **argv) {
    Scores scores(argc, argv);
    int n = scores.n;
    Array<float> maxima(n), sums(n);
    float *in = scores.in.upload(), *out = scores.out.device();
    find_maxima<<<scores.grid, scores.block>>>(in, maxima.device(), n);
    exponentiate<<<scores.grid, scores.block>>>(in, maxima.device(), out, sums.device(), n);
    divide<<<scores.grid, scores.block>>>(out, sums.device(), n);
    return scores.check_out();
}
