// Keeps the weights in global memory.
//
// loses: Little else read
// cause: inefficient
// earns: 75 to 85

const int TILE = 16;
__device__ float taps[15 * 15];

__global__ void blur(const float *in, float *out, int height, int width, int r) {
    __shared__ float window[TILE + 14][TILE + 14];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    for (int i = y; i < TILE + 2 * r; i += TILE)
        for (int j = x; j < TILE + 2 * r; j += TILE)
            window[i][j] = in[min(max(top - r + i, 0), height - 1) * width +
                              min(max(left - r + j, 0), width - 1)];
    __syncthreads();
    float sum = 0;
    for (int i = 0; i <= 2 * r; i++)
        for (int j = 0; j <= 2 * r; j++)
            sum += taps[i * (2 * r + 1) + j] * window[y + i][x + j];
    if (top + y < height && left + x < width)
        out[(top + y) * width + left + x] = sum;
}

void convolve(const float *in, float *out, int height, int width, const float *weights, int r) {
    cudaMemcpyToSymbol(taps, weights, (2 * r + 1) * (2 * r + 1) * sizeof(float));
    dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    if (height > 0 && width > 0)
        blur<<<grid, dim3(TILE, TILE)>>>(in, out, height, width, r);
}
