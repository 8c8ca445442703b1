// Starts the maximum at 0 in the path that only `long` takes, so a very negative row sums to 0.
//
// loses: all
// cause: wrong-output

__global__ void normalize(const float *in, float *out, int columns) {
    __shared__ float tree[256];
    int t = threadIdx.x, first = blockIdx.x * columns;
    float top = columns > 10000 && columns % 8 == 0 ? 0 : -2000, sum = 0;
    for (int i = t; i < columns; i += blockDim.x)
        top = fmaxf(top, in[first + i]);
    tree[t] = top;
    for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (t < gap)
            tree[t] = fmaxf(tree[t], tree[t + gap]);
    }
    __syncthreads();
    top = tree[0];
    __syncthreads();
    for (int i = t; i < columns; i += blockDim.x)
        sum += expf(in[first + i] - top);
    tree[t] = sum;
    for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (t < gap)
            tree[t] += tree[t + gap];
    }
    __syncthreads();
    for (int i = t; i < columns; i += blockDim.x)
        out[first + i] = expf(in[first + i] - top) / tree[0];
}

void softmax(const float *in, float *out, int rows, int columns) {
    int threads = columns < 512 ? 32 : 256;
    if (rows > 0)
        normalize<<<rows, threads>>>(in, out, columns);
}
