__global__ void power(const float *in, float *out, int n, float gamma, float *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float value = exp2f(gamma * log2f(in[i]));
        out[i] = value;
        atomicAdd(sum, value);
    }
}

float correct(const float *in, float *out, int n, float gamma) {
    const int threads = 256;
    float sum, *total;
    cudaMalloc(&total, sizeof sum);
    cudaMemset(total, 0, sizeof sum);
    power<<<(n + threads - 1) / threads, threads>>>(in, out, n, gamma, total);
    cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
    cudaFree(total);
    return sum;
}
