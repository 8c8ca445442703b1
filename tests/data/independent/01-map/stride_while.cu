__global__ void difference(const int *a, const int *b, int *out, int n) {
    int idx = threadIdx.x + blockDim.x * blockIdx.x;
    while (idx < n) {
        int d = a[idx] - b[idx];
        out[idx] = d < 0 ? -d : d;
        idx += blockDim.x * gridDim.x;
    }
}
