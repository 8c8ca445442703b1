__global__ void difference(const int *a, const int *b, int *out, int n) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = blockDim.x * gridDim.x;
    for (int i = index; i < n; i += stride) {
        out[i] = abs(a[i] - b[i]);
    }
}
