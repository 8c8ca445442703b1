// Tests with <=.
//
// loses: all
// cause: out-of-bounds

__global__ void difference(const int *a, const int *b, int *out, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    for (int i = first; i <= n; i += threads)
        out[i] = abs(a[i] - b[i]);
}
