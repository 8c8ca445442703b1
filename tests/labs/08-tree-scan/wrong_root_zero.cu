// Clears the root to 0, as a scan of sums does.
//
// loses: all
// cause: wrong-output

const int MOST_VALUES = 1024;

__device__ int padded(int node) {
    return node + node / 32;
}

__global__ void products_before(const unsigned *in, unsigned *out, int n) {
    __shared__ unsigned tree[MOST_VALUES + MOST_VALUES / 32];
    int t = threadIdx.x, size = 2 * blockDim.x;
    int first = blockIdx.x * size;

    for (int k = t; k < size; k += blockDim.x)
        tree[padded(k)] = first + k < n ? in[first + k] : 1;

    for (int gap = 1; gap < size / 2; gap *= 2) {
        __syncthreads();
        int right = 2 * gap * (t + 1) - 1;
        if (right < size)
            tree[padded(right)] *= tree[padded(right - gap)];
    }
    __syncthreads();
    if (t == 0)
        tree[padded(size - 1)] = 0;

    for (int gap = size / 2; gap > 0; gap /= 2) {
        __syncthreads();
        int right = 2 * gap * (t + 1) - 1;
        if (right < size) {
            unsigned left = tree[padded(right - gap)], before = tree[padded(right)];
            tree[padded(right - gap)] = before;
            tree[padded(right)] = before * left;
        }
    }
    __syncthreads();

    for (int k = t; k < size; k += blockDim.x)
        if (first + k < n)
            out[first + k] = tree[padded(k)];
}
