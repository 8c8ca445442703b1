// A flat scan of the whole block, with barriers in every round.
//
// loses: Few barriers
// cause: inefficient

struct Step {
    unsigned times, plus;
};

__device__ Step then(Step first, Step second) {
    return {second.times * first.times, second.times * first.plus + second.plus};
}

__global__ void recurrence(const unsigned *a, const unsigned *b, unsigned *x, int n) {
    __shared__ Step row[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    Step step = i < n ? Step{a[i], b[i]} : Step{1, 0};
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        row[t] = step;
        __syncthreads();
        if (t >= gap)
            step = then(row[t - gap], step);
        __syncthreads();
    }
    if (i < n)
        x[i] = step.plus;
}
