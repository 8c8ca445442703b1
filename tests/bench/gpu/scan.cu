// An exclusive scan of 2^24 values: a Blelloch scan of each 512 in shared memory, the same over
// their sums, and a pass that adds those back. Prints two medians, in milliseconds: the time of its
// five kernels by the GPU's events, and by the host's clock from the first launch to the end.
// The argument is how many rounds to take them over.
#include <algorithm>
#include <chrono>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

enum { COUNT = 1 << 24, THREADS = 256, TILE = 2 * THREADS };

__global__ void scan_tiles(const int *in, int *out, int *sums, int count) {
    __shared__ int tree[TILE];
    int thread = threadIdx.x, first = blockIdx.x * TILE;
    for (int i = thread; i < TILE; i += THREADS)
        tree[i] = first + i < count ? in[first + i] : 0;
    for (int stride = 1; stride < TILE; stride *= 2) {
        __syncthreads();
        int right = 2 * stride * (thread + 1) - 1;
        if (right < TILE)
            tree[right] += tree[right - stride];
    }
    if (thread == 0) {
        sums[blockIdx.x] = tree[TILE - 1];
        tree[TILE - 1] = 0;
    }
    for (int stride = TILE / 2; stride > 0; stride /= 2) {
        __syncthreads();
        int right = 2 * stride * (thread + 1) - 1;
        if (right < TILE) {
            int left = tree[right - stride];
            tree[right - stride] = tree[right];
            tree[right] += left;
        }
    }
    __syncthreads();
    for (int i = thread; i < TILE && first + i < count; i += THREADS)
        out[first + i] = tree[i];
}

__global__ void add_sums(int *out, const int *sums) {
    int first = blockIdx.x * TILE + threadIdx.x, sum = sums[blockIdx.x];
    out[first] += sum;
    out[first + THREADS] += sum;
}

static void scan(const int *in, int *out, int count, int **sums) {
    int tiles = (count + TILE - 1) / TILE;
    scan_tiles<<<tiles, THREADS>>>(in, out, *sums, count);
    if (tiles == 1)
        return;
    scan(*sums, *sums, tiles, sums + 1);
    add_sums<<<tiles, THREADS>>>(out, *sums);
}

static double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

static int values[COUNT], results[COUNT];

int main(int, char **words) {
    int rounds = atoi(words[1]);
    int *in, *out, *sums[3];
    for (int i = 0; i < COUNT; i++)
        values[i] = (int)(i * 2654435761u >> 26);
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    for (int *&level : sums)
        cudaMalloc(&level, COUNT / TILE * sizeof(int));
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    std::vector<double> on_gpu(rounds), on_host(rounds);
    for (int round = 0; round < rounds; round++) {
        auto began = std::chrono::steady_clock::now();
        cudaEventRecord(start);
        scan(in, out, COUNT, sums);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - began;
        float milliseconds = 0;
        cudaEventElapsedTime(&milliseconds, start, end);
        on_gpu[round] = milliseconds;
        on_host[round] = taken.count();
    }
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    for (int i = 0, sum = 0; i < COUNT; sum += values[i++])
        if (results[i] != sum)
            return fprintf(stderr, "the scan is wrong at %d\n", i), 1;
    printf("%.3f %.3f\n", median(on_gpu), median(on_host));
}
