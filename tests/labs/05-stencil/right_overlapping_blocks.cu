// Blocks overlap: each thread loads one value, and only the inner ones compute.

__constant__ int taps[33];

__global__ void stencil(const int *in, int *out, int n, int radius) {
    extern __shared__ int values[];
    int t = threadIdx.x, inner = blockDim.x - 2 * radius;
    int i = blockIdx.x * inner + t - radius;
    values[t] = i < 0 ? in[0] : i >= n ? in[n - 1] : in[i];
    __syncthreads();
    if (t >= radius && t < radius + inner && i < n) {
        int sum = 0;
        for (int k = -radius; k <= radius; k++)
            sum += taps[radius + k] * values[t + k];
        out[i] = sum;
    }
}

void smooth(const int *in, int *out, int n, const int *weights, int radius) {
    int threads = 64, inner = threads - 2 * radius;
    cudaMemcpyToSymbol(taps, weights, (2 * radius + 1) * sizeof(int));
    if (n > 0)
        stencil<<<(n + inner - 1) / inner, threads, threads * sizeof(int)>>>(in, out, n, radius);
}
