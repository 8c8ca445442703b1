// No global atomics: each block stores its bins, and a block for each bin folds them.

const int BINS = 64;

__global__ void count_tile(const unsigned char *pixels, unsigned *partial, int n) {
    __shared__ unsigned own[BINS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    if (t < BINS)
        own[t] = 0;
    __syncthreads();
    if (i < n)
        atomicAdd(own + (pixels[i] >> 2), 1);
    __syncthreads();
    if (t < BINS)
        partial[t * gridDim.x + blockIdx.x] = own[t];
}

__global__ void fold_bin(const unsigned *partial, unsigned *bins, int tiles) {
    unsigned sum = 0;
    for (int tile = threadIdx.x; tile < tiles; tile += 32)
        sum += partial[blockIdx.x * tiles + tile];
    for (int gap = 16; gap > 0; gap /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, gap);
    if (threadIdx.x == 0)
        bins[blockIdx.x] = sum;
}

void histogram(const unsigned char *pixels, unsigned *bins, int n) {
    int tiles = n / 256 + 1;
    unsigned *partial;
    cudaMalloc(&partial, tiles * BINS * sizeof(unsigned));
    count_tile<<<tiles, 256>>>(pixels, partial, n);
    fold_bin<<<BINS, 32>>>(partial, bins, tiles);
    cudaFree(partial);
}
