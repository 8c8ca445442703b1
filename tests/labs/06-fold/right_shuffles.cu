// A small fixed grid with a grid-stride loop, shuffles, and a second launch.

template <bool SQUARE, class T> __global__ void sum(const T *in, long long *out, int n) {
    long long total = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        total += SQUARE ? (long long)in[i] * in[i] : in[i];
    for (int gap = 16; gap > 0; gap /= 2)
        total += __shfl_down_sync(0xffffffff, total, gap);
    if (threadIdx.x % 32 == 0)
        out[(blockIdx.x * blockDim.x + threadIdx.x) / 32] = total;
}

long long energy(const int *in, int n) {
    long long *sums, result;
    cudaMalloc(&sums, 65 * sizeof *sums);
    sum<true><<<8, 256>>>(in, sums, n);
    sum<false><<<1, 32>>>(sums, sums + 64, 64);
    cudaMemcpy(&result, sums + 64, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(sums);
    return result;
}
