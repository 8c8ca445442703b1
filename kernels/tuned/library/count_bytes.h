// Counting the values of bytes, for the histogram and for the sort's four digits.
//
// A block keeps 32 copies of every bin, one in each bank, and no two lanes of a request use the
// same copy. So the atomics never conflict, whatever the data. Copy c counts only the bytes that
// lie at place c % 4 of their word.
#ifndef WARPREEL_KERNELS_TUNED_COUNT_BYTES_H
#define WARPREEL_KERNELS_TUNED_COUNT_BYTES_H

#include "warp.h"

namespace tuned {

const int COUNTERS = 1024, COUNTER_LOADS = 4, COUNTER_BLOCKS = 2;

typedef uint32_t Copies[TUNED_BINS][WARP];

__device__ inline uint32_t byte_of(uint32_t word, int place) {
    return __byte_perm(word, 0, 0x4440 | place);
}

// Each four lanes share four copies, and go round the places out of step.
__device__ inline void count_word(Copies &copies, uint32_t word) {
#pragma unroll
    for (int turn = 0; turn < 4; turn++) {
        int copy = this_lane() ^ turn;
        atomicAdd(&copies[byte_of(word, copy % 4)][copy], 1);
    }
}

__device__ inline void count_vector(Copies &copies, uint4 vector) {
    count_word(copies, vector.x);
    count_word(copies, vector.y);
    count_word(copies, vector.z);
    count_word(copies, vector.w);
}

// Adds to PLACES sets of bins: 4 for one to each place in a word, or 1 for all together.
template <int PLACES>
__global__ void __launch_bounds__(COUNTERS, COUNTER_BLOCKS)
    count_bytes(const uint8_t *in, uint32_t *bins, size_t count) {
    __shared__ Copies copies;
    warpreel_phase("clear");
    for (int bin = this_warp(); bin < TUNED_BINS; bin += COUNTERS / WARP)
        copies[bin][this_lane()] = 0;
    __syncthreads();

    // The bulk goes 16 bytes at a time, with several loads on their way; the two ends go singly.
    warpreel_phase("count");
    size_t head = min(count, -(uintptr_t)in % sizeof(uint4));
    const uint4 *vectors = (const uint4 *)(in + head);
    int whole = (int)((count - head) / sizeof(uint4));
    int thread = blockIdx.x * COUNTERS + threadIdx.x, stride = gridDim.x * COUNTERS, i = thread;
    for (; i + (COUNTER_LOADS - 1) * stride < whole; i += COUNTER_LOADS * stride) {
        uint4 loaded[COUNTER_LOADS];
#pragma unroll
        for (int load = 0; load < COUNTER_LOADS; load++)
            loaded[load] = vectors[i + load * stride];
#pragma unroll
        for (uint4 vector : loaded)
            count_vector(copies, vector);
    }
    for (; i < whole; i += stride)
        count_vector(copies, vectors[i]);
    size_t single = thread < head ? thread : thread + whole * sizeof(uint4);
    if (single < count)
        atomicAdd(&copies[in[single]][(uintptr_t)(in + single) % 4], 1);
    __syncthreads();

    // A thread adds up the copies of one bin. Each starts at a bank of its own.
    warpreel_phase("merge");
    for (int bin = threadIdx.x; bin < PLACES * TUNED_BINS; bin += COUNTERS) {
        uint32_t sum = 0;
        for (int copy = bin / TUNED_BINS; copy < WARP; copy += PLACES)
            sum += copies[bin % TUNED_BINS][(copy + PLACES * bin) % WARP];
        if (sum > 0)
            atomicAdd(&bins[bin], sum);
    }
}

// No more blocks than the GPU holds at once, since each must clear and merge its copies.
template <int PLACES>
cudaError_t launch_count_bytes(const uint8_t *in, uint32_t *bins, size_t count,
                               cudaStream_t stream) {
    int device = 0, multiprocessors = 0;
    cudaGetDevice(&device);
    if (cudaError_t status =
            cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device))
        return status;
    int blocks = min(tiles_for(count, COUNTERS * sizeof(uint4)), COUNTER_BLOCKS * multiprocessors);
    count_bytes<PLACES><<<blocks, COUNTERS, 0, stream>>>(in, bins, count);
    return cudaGetLastError();
}

} // namespace tuned

#endif
