#define BLOCK 256

__global__ void reduce(const int *in, unsigned long long *out, int n) {
    __shared__ long long sdata[BLOCK];
    unsigned tid = threadIdx.x;
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    sdata[tid] = i < n ? (long long)in[i] * in[i] : 0;
    __syncthreads();
    for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s)
            sdata[tid] += sdata[tid + s];
        __syncthreads();
    }
    if (tid == 0)
        atomicAdd(out, (unsigned long long)sdata[0]);
}

long long energy(const int *in, int n) {
    if (n <= 0)
        return 0;
    unsigned long long *d_out;
    cudaMalloc(&d_out, sizeof(unsigned long long));
    cudaMemset(d_out, 0, sizeof(unsigned long long));
    int blocks = (n + BLOCK - 1) / BLOCK;
    reduce<<<blocks, BLOCK>>>(in, d_out, n);
    long long h_out = 0;
    cudaMemcpy(&h_out, d_out, sizeof(long long), cudaMemcpyDeviceToHost);
    cudaFree(d_out);
    return h_out;
}
