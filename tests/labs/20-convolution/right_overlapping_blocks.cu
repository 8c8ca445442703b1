// Blocks overlap: each thread loads one pixel, and only the inner ones compute. The weights are an
// argument of the kernel, and the sums are doubles.

const int BLOCK = 32;

struct Weights {
    float values[15 * 15];
};

__global__ void blur(const float *in, float *out, int height, int width, Weights weights, int r) {
    __shared__ float tile[BLOCK][BLOCK];
    int tx = threadIdx.x, ty = threadIdx.y, inner = BLOCK - 2 * r;
    int x = blockIdx.x * inner + tx - r, y = blockIdx.y * inner + ty - r;
    tile[ty][tx] = in[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
    __syncthreads();
    if (min(tx, ty) < r || max(tx, ty) >= r + inner || x >= width || y >= height)
        return;
    double sum = 0;
    for (int i = -r; i <= r; i++)
        for (int j = -r; j <= r; j++)
            sum += weights.values[(r + i) * (2 * r + 1) + r + j] * tile[ty + i][tx + j];
    out[y * width + x] = sum;
}

void convolve(const float *in, float *out, int height, int width, const float *weights, int r) {
    Weights copy = {};
    for (int i = 0; i < (2 * r + 1) * (2 * r + 1); i++)
        copy.values[i] = weights[i];
    int inner = BLOCK - 2 * r;
    dim3 grid((width + inner - 1) / inner, (height + inner - 1) / inner);
    if (height > 0 && width > 0)
        blur<<<grid, dim3(BLOCK, BLOCK)>>>(in, out, height, width, copy, r);
}
