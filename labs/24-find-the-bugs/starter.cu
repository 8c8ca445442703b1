// This starter is for practice. `warpreel starter` makes the one to hand in.

// Lab 24: Find the bugs. README.md says what each of the five stages must compute.
// The values of GAIN, WEIGHT, OFFSET, WIDTH and TARGET are right: do not change them.
#include <climits>

const int THREADS = 128, WARP = 32;
const unsigned ALL_LANES = 0xffffffff;

int blocks_for(int n) {
    return (n + THREADS - 1) / THREADS;
}

// Stage 1. The readings arrive in chunks, so that one is scaled while the next is copied.
const int GAIN = 1101, CHUNK = 256;

__global__ void scale_chunk(int *chunk, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        chunk[i] = (long long)chunk[i] * GAIN / 1024;
}

void calibrate(const int *raw, int *levels, int n) {
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    for (int first = 0, turn = 0; first < n; first += CHUNK, turn++) {
        int count = n - first < CHUNK ? n - first : CHUNK;
        const char *source = (const char *)raw + first;
        cudaMemcpyAsync(levels + first, source, count * sizeof(int), cudaMemcpyHostToDevice,
                        streams[turn % 2]);
        scale_chunk<<<blocks_for(count), THREADS, 0, streams[turn % 2]>>>(levels + first, count);
    }
    cudaDeviceSynchronize();
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
}

// Stage 2. A block keeps its levels in a tile, with one more on each side.
const int WEIGHT = 2;

__global__ void smooth_tile(const int *levels, int *curve, int n) {
    __shared__ int tile[THREADS + 2];
    int t = threadIdx.x, first = blockIdx.x * THREADS, i = first + t;
    tile[t + 1] = levels[min(i, n - 1)];
    if (t == 0) {
        tile[0] = levels[max(first - 1, 0)];
        tile[THREADS + 1] = levels[min(first + THREADS, n - 1)];
    }
    __syncthreads();
    const int weights = WEIGHT + 2;
    if (i < n)
        curve[i] = (tile[t] + WEIGHT * tile[t + 1] + tile[t + 2]) / weights;
}

void smooth(const int *levels, int *curve, int n) {
    int blocks = n < THREADS ? 1 : n / THREADS;
    smooth_tile<<<blocks, THREADS>>>(levels, curve, n);
}

// Stage 3. Each warp finds its largest value, and offers it to the result.
const int OFFSET = 100;

__global__ void peak_of_warps(const int *curve, int *peak, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % WARP;
    if (i - lane >= n)
        return;
    int best = i < n ? curve[i] + OFFSET : INT_MIN;
    for (int gap = WARP / 2; gap > 0; gap /= 2)
        best = max(best, __shfl_down_sync(ALL_LANES >> (WARP - 2 * gap), best, gap));
    if (lane == 0)
        atomicMax(peak, best);
}

void find_peak(const int *curve, int *peak, int n) {
    const int lowest = INT_MIN;
    cudaMemcpy(peak, &lowest, sizeof(int), cudaMemcpyHostToDevice);
    peak_of_warps<<<blocks_for(n), THREADS>>>(curve, peak, n);
}

// Stage 4. A few blocks count in bins of their own, and then add those to the result.
const int WIDTH = 10, BINS = 64, COUNTING_BLOCKS = 4;

__global__ void count_in_blocks(const int *curve, unsigned *bins, int n) {
    __shared__ unsigned own[BINS];
    int t = threadIdx.x;
    if (t < BINS)
        own[t] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[abs(curve[i]) / WIDTH % BINS], 1);
    __syncthreads();
    if (t < BINS)
        atomicAdd(&bins[t], own[t]);
}

void count_sizes(const int *curve, unsigned *bins, int n) {
    cudaMemset(bins, 0, BINS);
    count_in_blocks<<<COUNTING_BLOCKS, THREADS>>>(curve, bins, n);
}

// Stage 5. Each block adds its squares in a tree, whose last rounds fit in one warp.
const int TARGET = 20;

__global__ void add_squares(const int *curve, unsigned long long *energy, int n) {
    __shared__ volatile unsigned long long sums[THREADS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    long long error = i < n ? curve[i] - TARGET : 0;
    sums[t] = error * error;
    __syncthreads();
    for (int gap = THREADS / 2; gap > WARP; gap /= 2) {
        if (t < gap)
            sums[t] = sums[t] + sums[t + gap];
        __syncthreads();
    }
    for (int gap = WARP; t < WARP && gap > 0; gap /= 2) {
        if (t < gap)
            sums[t] = sums[t] + sums[t + gap];
        __syncwarp();
    }
    if (t == 0) {
        unsigned long long total = sums[0];
        atomicAdd(energy, total);
    }
}

void sum_energy(const int *curve, unsigned long long *energy, int n) {
    add_squares<<<blocks_for(n), THREADS>>>(curve, energy, n);
}
