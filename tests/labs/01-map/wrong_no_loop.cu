// Assumes a thread for each element.
//
// loses: all
// cause: wrong-output

__global__ void difference(const int *a, const int *b, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = abs(a[i] - b[i]);
}
