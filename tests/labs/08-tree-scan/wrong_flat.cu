// Hillis and Steele in two buffers.
//
// loses: Little work
// cause: inefficient

__global__ void products_before(const unsigned *in, unsigned *out, int n) {
    __shared__ unsigned rows[2][1024];
    int size = 2 * blockDim.x, first = blockIdx.x * size, now = 0;
    for (int k = threadIdx.x; k < size; k += blockDim.x)
        rows[0][k] = k > 0 && first + k < n ? in[first + k - 1] : 1;
    for (int gap = 1; gap < size; gap *= 2, now = 1 - now) {
        __syncthreads();
        for (int k = threadIdx.x; k < size; k += blockDim.x)
            rows[1 - now][k] = k >= gap ? rows[now][k - gap] * rows[now][k] : rows[now][k];
    }
    for (int k = threadIdx.x; k < size && first + k < n; k += blockDim.x)
        out[first + k] = rows[now][k];
}
