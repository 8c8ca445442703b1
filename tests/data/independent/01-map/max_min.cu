__global__ void difference(const int *a, const int *b, int *out, int n) {
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < n; k += blockDim.x * gridDim.x)
        out[k] = max(a[k], b[k]) - min(a[k], b[k]);
}
