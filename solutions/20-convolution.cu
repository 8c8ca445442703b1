// A convolution from a tile in shared memory, with its weights in constant memory.
//
//     h h h h h h
//     h t t t t h      t   the block's own pixels
//     h t t t t h      h   its halo, as wide as the radius, corners included
//     h h h h h h

const int MAX_RADIUS = 7;
const int MAX_SIDE = 2 * MAX_RADIUS + 1;
const int TILE = 32;        // a warp takes one row, so its loads never share a bank
const int ROWS_AT_ONCE = 8; // a block is TILE by this, so each thread makes four pixels

// All lanes want the same weight at the same time, which is what constant memory serves best.
__constant__ float taps[MAX_SIDE * MAX_SIDE];

__device__ int clamp_index(int i, int n) {
    return min(max(i, 0), n - 1);
}

__global__ void convolve_tiles(const float *in, float *out, int height, int width, int radius) {
    __shared__ float window[TILE + 2 * MAX_RADIUS][TILE + 2 * MAX_RADIUS];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE, side = 2 * radius + 1;

    // window[y][x] is the pixel at (top - radius + y, left - radius + x). These loops load the
    // tile, its edges and its corners alike, and clamping here leaves the sums no special cases.
    for (int y = threadIdx.y; y < TILE + 2 * radius; y += ROWS_AT_ONCE) {
        const float *row = in + clamp_index(top - radius + y, height) * width;
        for (int x = threadIdx.x; x < TILE + 2 * radius; x += TILE)
            window[y][x] = row[clamp_index(left - radius + x, width)];
    }
    __syncthreads();

    // Threads outside the image have helped to load, and only now may leave.
    int x = threadIdx.x;
    if (left + x >= width)
        return;
    for (int y = threadIdx.y; y < TILE && top + y < height; y += ROWS_AT_ONCE) {
        float sum = 0;
        for (int i = 0; i < side; i++)
            for (int j = 0; j < side; j++)
                sum += taps[i * side + j] * window[y + i][x + j];
        out[(top + y) * width + left + x] = sum;
    }
}

void convolve(const float *in, float *out, int height, int width, const float *weights,
              int radius) {
    if (height == 0 || width == 0)
        return;
    int side = 2 * radius + 1;
    cudaMemcpyToSymbol(taps, weights, side * side * sizeof(float));
    dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    convolve_tiles<<<grid, dim3(TILE, ROWS_AT_ONCE)>>>(in, out, height, width, radius);
}
