// Takes places from a counter, in whatever order the blocks run.
//
// loses: all
// cause: wrong-output

__device__ bool is_peak(const int *in, int i, int n) {
    return i > 0 && i < n - 1 && in[i] > in[i - 1] && in[i] > in[i + 1];
}

__global__ void append(const int *in, int *peaks, int *counter, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (is_peak(in, i, n))
        peaks[atomicAdd(counter, 1)] = i;
}

int find_peaks(const int *in, int *peaks, int n) {
    int count = 0, *counter;
    cudaMalloc(&counter, sizeof(int));
    cudaMemset(counter, 0, sizeof(int));
    if (n > 0)
        append<<<(n + 255) / 256, 256>>>(in, peaks, counter, n);
    cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost);
    cudaFree(counter);
    return count;
}
