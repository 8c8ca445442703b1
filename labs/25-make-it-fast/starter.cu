// Lab 25: Make it fast. README.md has the task, and `warpreel grade` your score and your time.
// This program is right. Change anything but the name and the parameters of find_edges.
//
// For the leaderboard, put a name of your choice after the colon:
// nickname:

const int STRENGTHS = 64;
const int TILE = 32;

struct Pixel {
    int grey, square, strength, spare;
};

__global__ void make_grey(const uchar4 *photo, Pixel *pixels, int width, int height) {
    int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        uchar4 colour = photo[y * width + x];
        pixels[y * width + x].grey = (77 * colour.x + 150 * colour.y + 29 * colour.z) / 256;
    }
}

// Beyond the border, the nearest pixel stands in.
__device__ int grey_at(const Pixel *pixels, int x, int y, int width, int height) {
    return pixels[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)].grey;
}

// Sobel's filter: the square of the slope of the grey level.
__global__ void find_slopes(Pixel *pixels, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int across = 0, down = 0;
    for (int d = -1; d <= 1; d++) {
        int weight = d == 0 ? 2 : 1;
        across += weight * (grey_at(pixels, x + 1, y + d, width, height) -
                            grey_at(pixels, x - 1, y + d, width, height));
        down += weight * (grey_at(pixels, x + d, y + 1, width, height) -
                          grey_at(pixels, x + d, y - 1, width, height));
    }
    pixels[y * width + x].square = (across * across + down * down) / 256;
}

// The square root, rounded down, and at most 63.
__global__ void take_roots(Pixel *pixels, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int square = pixels[i].square, root = 0;
    while (root < STRENGTHS - 1 && (root + 1) * (root + 1) <= square)
        root++;
    pixels[i].strength = root;
}

__global__ void count_strengths(const Pixel *pixels, int *counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&counts[pixels[i].strength], 1);
}

// A warp for each row.
__global__ void sum_rows(const Pixel *pixels, int *row_sums, int width, int height) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, lane = t % 32;
    for (int y = t / 32; y < height; y += gridDim.x * blockDim.x / 32) {
        int sum = 0;
        for (int x = lane; x < width; x += 32)
            sum += pixels[y * width + x].strength;
        for (int gap = 16; gap > 0; gap /= 2)
            sum += __shfl_down_sync(0xffffffff, sum, gap);
        if (lane == 0)
            row_sums[y] = sum;
    }
}

__global__ void transpose(const Pixel *pixels, unsigned char *edges, int width, int height) {
    __shared__ int tile[TILE][TILE];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    if (left + threadIdx.x < width && top + threadIdx.y < height)
        tile[threadIdx.x][threadIdx.y] =
            pixels[(top + threadIdx.y) * width + left + threadIdx.x].strength;
    __syncthreads();
    if (left + threadIdx.y < width && top + threadIdx.x < height)
        edges[(left + threadIdx.y) * height + top + threadIdx.x] = tile[threadIdx.y][threadIdx.x];
}

static int blocks_for(int count, int each) {
    return (count + each - 1) / each;
}

// Sets edges[x * height + y] to the strength of the edge at photo[y * width + x], counts[s] to the
// number of pixels of strength s, and row_sums[y] to the sum of the strengths in row y of the
// photo. All are device pointers, and both sizes are from 1 to 1,280.
void find_edges(const uchar4 *photo, unsigned char *edges, int *counts, int *row_sums, int width,
                int height) {
    int n = width * height;
    uchar4 *input;
    Pixel *pixels, *finished;
    cudaMalloc(&input, n * sizeof(uchar4));
    cudaMalloc(&pixels, n * sizeof(Pixel));
    cudaMalloc(&finished, n * sizeof(Pixel));
    cudaMemcpy(input, photo, n * sizeof(uchar4), cudaMemcpyDeviceToDevice);
    cudaMemset(pixels, 0, n * sizeof(Pixel));
    cudaMemset(counts, 0, STRENGTHS * sizeof(int));

    dim3 block(32, 8), tiles(blocks_for(width, TILE), blocks_for(height, TILE));
    make_grey<<<dim3(blocks_for(height, 32), blocks_for(width, 8)), block>>>(input, pixels, width,
                                                                             height);
    find_slopes<<<dim3(blocks_for(width, 32), blocks_for(height, 8)), block>>>(pixels, width,
                                                                               height);
    take_roots<<<blocks_for(n, 256), 256>>>(pixels, n);
    cudaMemcpy(finished, pixels, n * sizeof(Pixel), cudaMemcpyDeviceToDevice);
    count_strengths<<<blocks_for(n, 256), 256>>>(finished, counts, n);
    sum_rows<<<1, 256>>>(finished, row_sums, width, height);
    transpose<<<tiles, dim3(TILE, TILE)>>>(finished, edges, width, height);

    cudaFree(input);
    cudaFree(pixels);
    cudaFree(finished);
}
