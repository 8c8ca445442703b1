// Brent and Kung's inclusive tree, swizzled in place of padded, and shifted on the way out.

__global__ void products_before(const unsigned *in, unsigned *out, int n) {
    __shared__ unsigned cells[1024];
    auto cell = [&](int k) -> unsigned & { return cells[k ^ (k / 32)]; };
    int size = 2 * blockDim.x, first = blockIdx.x * size;
    for (int k = 2 * threadIdx.x; k < 2 * threadIdx.x + 2; k++)
        cell(k) = first + k < n ? in[first + k] : 1;
    for (int gap = 1; gap < size; gap *= 2) {
        __syncthreads();
        int k = 2 * gap * (threadIdx.x + 1) - 1;
        if (k < size)
            cell(k) *= cell(k - gap);
    }
    for (int gap = size / 4; gap > 0; gap /= 2) {
        __syncthreads();
        int k = 2 * gap * (threadIdx.x + 1) - 1;
        if (k + gap < size)
            cell(k + gap) *= cell(k);
    }
    __syncthreads();
    for (int k = threadIdx.x; k < size && first + k < n; k += blockDim.x)
        out[first + k] = k > 0 ? cell(k - 1) : 1;
}
