// Reads every pixel of every sum from global memory.
//
// loses: Pixels reused
// loses: Little else read
// cause: inefficient
// earns: 55 to 65

__constant__ float taps[15 * 15];

__global__ void blur(const float *in, float *out, int height, int width, int r) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int i = 0; i <= 2 * r; i++) {
        const float *row = in + min(max(y - r + i, 0), height - 1) * width;
        for (int j = 0; j <= 2 * r; j++)
            sum += taps[i * (2 * r + 1) + j] * row[min(max(x - r + j, 0), width - 1)];
    }
    out[y * width + x] = sum;
}

void convolve(const float *in, float *out, int height, int width, const float *weights, int r) {
    cudaMemcpyToSymbol(taps, weights, (2 * r + 1) * (2 * r + 1) * sizeof(float));
    blur<<<dim3(width / 32 + 1, height / 8 + 1), dim3(32, 8)>>>(in, out, height, width, r);
}
