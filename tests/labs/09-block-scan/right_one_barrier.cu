// Packs a step in 64 bits, and lets each warp walk over the earlier totals after one barrier.

__global__ void recurrence(const unsigned *a, const unsigned *b, unsigned *x, int n) {
    __shared__ unsigned factors[32], terms[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = i % 32, warp = threadIdx.x / 32;
    unsigned factor = i < n ? a[i] : 1, term = i < n ? b[i] : 0;
    for (int gap = 1; gap < 32; gap *= 2) {
        unsigned long long left = __shfl_up_sync(~0U, (unsigned long long)factor << 32 | term, gap);
        if (lane >= gap) {
            term += factor * (unsigned)left;
            factor *= (unsigned)(left >> 32);
        }
    }
    if (lane == 31) {
        factors[warp] = factor;
        terms[warp] = term;
    }
    __syncthreads();
    unsigned start = 0;
    for (int earlier = 0; earlier < warp; earlier++)
        start = factors[earlier] * start + terms[earlier];
    if (i < n)
        x[i] = factor * start + term;
}
