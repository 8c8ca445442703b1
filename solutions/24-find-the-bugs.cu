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
#ifdef FAULT_calibrate_overflow // The product wraps in 32 bits before it is widened.
        chunk[i] = (long long)(chunk[i] * GAIN) / 1024;
#else
        chunk[i] = (long long)chunk[i] * GAIN / 1024;
#endif
}

void calibrate(const int *raw, int *levels, int n) {
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    for (int first = 0, turn = 0; first < n; first += CHUNK, turn++) {
        int count = n - first < CHUNK ? n - first : CHUNK;
#ifdef FAULT_calibrate_source_offset // Every chunk gets the first chunk's readings.
        const int *source = raw;
#else
#ifdef FAULT_calibrate_offset_in_bytes // The offset counts elements, but moves by bytes.
        const char *source = (const char *)raw + first;
#else
        const int *source = raw + first;
#endif
#endif
        cudaMemcpyAsync(levels + first, source, count * sizeof(int), cudaMemcpyHostToDevice,
                        streams[turn % 2]);
#ifdef FAULT_calibrate_stream_order // Odd chunks are scaled without waiting for their copy.
        scale_chunk<<<blocks_for(count), THREADS, 0, streams[0]>>>(levels + first, count);
#else
        scale_chunk<<<blocks_for(count), THREADS, 0, streams[turn % 2]>>>(levels + first, count);
#endif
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
#ifdef FAULT_smooth_halo // The right halo repeats the tile's own last level.
        tile[THREADS + 1] = levels[min(first + THREADS, n) - 1];
#else
        tile[THREADS + 1] = levels[min(first + THREADS, n - 1)];
#endif
    }
#ifdef FAULT_smooth_warp_barrier // Neighbours in another warp are not waited for.
    __syncwarp();
#else
    __syncthreads();
#endif
#ifdef FAULT_smooth_unsigned // A negative sum is divided as a huge positive one.
    const unsigned weights = WEIGHT + 2;
#else
    const int weights = WEIGHT + 2;
#endif
    if (i < n)
        curve[i] = (tile[t] + WEIGHT * tile[t + 1] + tile[t + 2]) / weights;
}

void smooth(const int *levels, int *curve, int n) {
#ifdef FAULT_smooth_partial_block // The last, partial block is never launched.
    int blocks = n < THREADS ? 1 : n / THREADS;
#else
    int blocks = blocks_for(n);
#endif
    smooth_tile<<<blocks, THREADS>>>(levels, curve, n);
}

// Stage 3. Each warp finds its largest value, and offers it to the result.
const int OFFSET = 100;

__global__ void peak_of_warps(const int *curve, int *peak, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % WARP;
    if (i - lane >= n)
        return;
#ifdef FAULT_peak_identity // Zero is not the identity of max: it beats every negative value.
    int best = i < n ? curve[i] + OFFSET : 0;
#else
    int best = i < n ? curve[i] + OFFSET : INT_MIN;
#endif
#ifdef FAULT_peak_missing_round // Lane 0 sees only the even lanes.
    for (int gap = WARP / 2; gap > 1; gap /= 2)
#else
    for (int gap = WARP / 2; gap > 0; gap /= 2)
#endif
#ifdef FAULT_peak_shuffle_mask // The upper lanes call the shuffle, but are not in its mask.
        best = max(best, __shfl_down_sync(ALL_LANES >> (WARP - 2 * gap), best, gap));
#else
        best = max(best, __shfl_down_sync(ALL_LANES, best, gap));
#endif
    if (lane == 0)
#ifdef FAULT_peak_missing_atomic // Another warp can write between the read and the write.
        *peak = max(*peak, best);
#else
        atomicMax(peak, best);
#endif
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
#ifdef FAULT_count_stride // Each block goes on into the other blocks' values.
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += blockDim.x)
#else
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
#endif
        atomicAdd(&own[abs(curve[i]) / WIDTH % BINS], 1);
#ifndef FAULT_count_missing_barrier // A bin is merged while other warps still count in it.
    __syncthreads();
#endif
    if (t < BINS)
#ifdef FAULT_count_block_scope // This is atomic only among the threads of one block.
        atomicAdd_block(&bins[t], own[t]);
#else
        atomicAdd(&bins[t], own[t]);
#endif
}

void count_sizes(const int *curve, unsigned *bins, int n) {
#ifdef FAULT_count_size_in_elements // Only a quarter of the bins are cleared.
    cudaMemset(bins, 0, BINS);
#else
    cudaMemset(bins, 0, BINS * sizeof(unsigned));
#endif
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
#ifndef FAULT_energy_lockstep // volatile does not make the lanes of a warp wait for each other.
        __syncwarp();
#endif
    }
    if (t == 0) {
#ifdef FAULT_energy_narrowed // The block's sum is cut to 32 bits.
        unsigned total = sums[0];
#else
#ifdef FAULT_energy_float // A float keeps only 24 bits of the sum.
        float total = sums[0];
#else
        unsigned long long total = sums[0];
#endif
#endif
        atomicAdd(energy, total);
    }
}

void sum_energy(const int *curve, unsigned long long *energy, int n) {
#ifndef FAULT_energy_not_zeroed // The sum starts from whatever the memory held.
    cudaMemset(energy, 0, sizeof *energy);
#endif
    add_squares<<<blocks_for(n), THREADS>>>(curve, energy, n);
}
