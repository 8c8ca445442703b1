// Takes shared memory to start as zeros.
//
// loses: No errors
// cause: uninitialized-read

const int BINS = 64;
const int THREADS = 256;
const int TILE = 16 * THREADS; // pixels in a block

__global__ void count_tile(const unsigned char *pixels, unsigned *bins, int n) {
    __shared__ unsigned own[BINS];
    int t = threadIdx.x, end = min(n, (int)(blockIdx.x + 1) * TILE);

    for (int i = blockIdx.x * TILE + t; i < end; i += THREADS)
        atomicAdd(&own[pixels[i] / 4], 1);
    __syncthreads();

    if (t < BINS && own[t] > 0)
        atomicAdd(&bins[t], own[t]);
}

void histogram(const unsigned char *pixels, unsigned *bins, int n) {
    cudaMemset(bins, 0, BINS * sizeof(unsigned));
    if (n > 0)
        count_tile<<<(n + TILE - 1) / TILE, THREADS>>>(pixels, bins, n);
}
