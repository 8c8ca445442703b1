// Puts the earlier warps' steps last, as would do no harm in a sum.
//
// loses: all
// cause: wrong-output

const int WARP = 32;
const unsigned WHOLE_WARP = 0xffffffff;

struct Step {
    unsigned times, plus;
};

__device__ Step then(Step first, Step second) {
    return {second.times * first.times, second.times * first.plus + second.plus};
}

__device__ Step warp_scan(Step step, int length) {
    for (int gap = 1; gap < length; gap *= 2) {
        Step left = {__shfl_up_sync(WHOLE_WARP, step.times, gap),
                     __shfl_up_sync(WHOLE_WARP, step.plus, gap)};
        if (threadIdx.x % WARP >= gap)
            step = then(left, step);
    }
    return step;
}

__global__ void recurrence(const unsigned *a, const unsigned *b, unsigned *x, int n) {
    __shared__ Step totals[WARP];
    const Step identity = {1, 0};
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    int warp = t / WARP, warps = blockDim.x / WARP;

    Step step = warp_scan(i < n ? Step{a[i], b[i]} : identity, WARP);
    if (t % WARP == WARP - 1)
        totals[warp] = step;
    __syncthreads();

    if (warp == 0) {
        Step total = warp_scan(t < warps ? totals[t] : identity, warps);
        if (t < warps)
            totals[t] = total;
    }
    __syncthreads();

    if (warp > 0)
        step = then(step, totals[warp - 1]);
    if (i < n)
        x[i] = step.plus;
}
