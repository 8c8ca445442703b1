// Kernels whose blocks relate to each other in different ways, to compare a sampled launch with a
// whole one. Usage: kernels NAME SIZE. The size is the side of a square or cube, or a count.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

constexpr int TILE = 16, THREADS = 256, BINS = 256;

__device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

__device__ int global_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void saxpy(const float *a, const float *b, float *c, int n) {
    int i = global_index();
    if (i < n)
        c[i] = 2 * a[i] + b[i];
}

__global__ void naive_product(const float *A, const float *B, float *C, int n) {
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += A[row * n + k] * B[k * n + column];
    C[row * n + column] = sum;
}

__global__ void tiled_product(const float *A, const float *B, float *C, int n) {
    __shared__ float As[TILE][TILE], Bs[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        As[y][x] = A[row * n + start + x];
        Bs[y][x] = B[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += As[y][k] * Bs[k][x];
        __syncthreads();
    }
    C[row * n + column] = sum;
}

__global__ void transpose(const float *a, const float *, float *c, int n) {
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    c[column * n + row] = a[row * n + column];
}

__global__ void blur(const float *a, const float *, float *c, int n) {
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int y = max(row - 1, 0); y <= min(row + 1, n - 1); y++)
        for (int x = max(column - 1, 0); x <= min(column + 1, n - 1); x++)
            sum += a[y * n + x];
    c[row * n + column] = sum / 9;
}

__global__ void stencil(const float *a, const float *, float *c, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z, i = (z * n + y) * n + x;
    if (min(min(x, y), z) > 0 && max(max(x, y), z) < n - 1)
        c[i] = a[i - 1] + a[i + 1] + a[i - n] + a[i + n] + a[i - n * n] + a[i + n * n];
}

__global__ void mandelbrot(const float *, const float *, float *c, int n) {
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x, steps = 0;
    float real = 3.0f * column / n - 2, imaginary = 3.0f * row / n - 1.5f;
    for (float x = 0, y = 0; steps < 128 && x * x + y * y < 4; steps++) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    c[row * n + column] = steps;
}

__global__ void triangle(const float *a, const float *, float *c, int) {
    float sum = 0;
    for (int k = 0; k <= blockIdx.x / 16; k++)
        sum += a[k * THREADS + threadIdx.x];
    c[global_index()] = sum;
}

__global__ void gather(const float *a, const float *, float *c, int n) {
    c[global_index()] = a[scramble(global_index()) % n];
}

__global__ void reduce(const float *a, const float *, float *c, int) {
    __shared__ float sums[THREADS];
    sums[threadIdx.x] = a[global_index()];
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(c, sums[0]);
}

__global__ void histogram(const float *, const float *, float *c, int) {
    atomicAdd((int *)c + scramble(global_index()) % BINS, 1);
}

__global__ void block_sums(const float *a, const float *, float *c, int) {
    atomicAdd(&c[blockIdx.x * 8], a[global_index()]);
}

__global__ void chain(const float *, const float *, float *c, int) {
    volatile int *totals = (int *)c;
    int before = 0;
    if (threadIdx.x > 0)
        return;
    while (blockIdx.x > 0 && (before = totals[blockIdx.x - 1]) == 0) {
    }
    totals[blockIdx.x] = before + 1;
}

__global__ void lock(const float *, const float *, float *c, int) {
    int *words = (int *)c;
    if (threadIdx.x > 0)
        return;
    while (atomicCAS(&words[0], 0, 1) != 0) {
    }
    __threadfence();
    ((volatile int *)words)[32]++;
    __threadfence();
    atomicExch(&words[0], 0);
}

#define ROW(kernel, dimensions)                                                                    \
    { #kernel, kernel, dimensions }
const struct {
    const char *name;
    void (*kernel)(const float *, const float *, float *, int);
    int dimensions;
} KERNELS[] = {ROW(saxpy, 1),  ROW(naive_product, 2), ROW(tiled_product, 2), ROW(transpose, 2),
               ROW(blur, 2),   ROW(stencil, 3),       ROW(mandelbrot, 2),    ROW(triangle, 1),
               ROW(gather, 1), ROW(reduce, 1),        ROW(histogram, 1),     ROW(block_sums, 1),
               ROW(chain, 1),  ROW(lock, 1)};

int main(int argc, char **argv) {
    for (auto &row : KERNELS) {
        if (argc != 3 || strcmp(argv[1], row.name) != 0)
            continue;
        int n = atoi(argv[2]), dimensions = row.dimensions;
        size_t bytes = sizeof(float) * n * (dimensions > 1 ? n : 1) * (dimensions > 2 ? n : 1);
        float *a, *b, *c;
        for (float **array : {&a, &b, &c})
            cudaMalloc(array, bytes);
        cudaMemset(a, 0x3c, bytes);
        cudaMemset(b, 0x3d, bytes);
        if (dimensions == 1)
            cudaMemset(c, 0, bytes);
        dim3 block = dimensions == 1   ? THREADS
                     : dimensions == 2 ? dim3(TILE, TILE)
                                       : dim3(16, 4, 4);
        dim3 grid((n + block.x - 1) / block.x, dimensions > 1 ? n / block.y : 1,
                  dimensions > 2 ? n / block.z : 1);
        row.kernel<<<grid, block>>>(a, b, c, n);
        return cudaDeviceSynchronize();
    }
    fputs("usage: kernels NAME SIZE\n", stderr);
    return 2;
}
