// What a warp does by itself: sums, scans, and moving its stretch of the data.
//
// A stretch is a few rows of 128 values. A lane holds four neighbours from each row, so one request
// moves a whole row, and all the rows are on their way before the first is used.
#ifndef WARPREEL_KERNELS_TUNED_WARP_H
#define WARPREEL_KERNELS_TUNED_WARP_H

#include "tuned.h"

#if __has_include(<warpreel.h>)
#include <warpreel.h>
#else
#define warpreel_phase(label)
#endif

namespace tuned {

const int WARP = 32, ROW = 4 * WARP;
const unsigned WHOLE_WARP = 0xffffffff;

// Each kernel has three numbers, chosen by timing on an H100: WARPS in a block, ROWS for a warp,
// and the blocks RESIDENT on a multiprocessor, which limits a thread's registers.

// Never 0, so that an empty input still gets its result written.
inline int tiles_for(size_t count, int tile) {
    return count > 0 ? (int)((count - 1) / tile + 1) : 1;
}

// Whether a call may go ahead with these arrays, which only an empty input can do without.
template <class... Pointers> bool can_take(size_t count, Pointers... arrays) {
    return count == 0 || (count <= TUNED_MOST && (arrays && ...));
}

__device__ inline int this_lane() {
    return threadIdx.x % WARP;
}

__device__ inline int this_warp() {
    return threadIdx.x / WARP;
}

__device__ inline unsigned lanes_below() {
    return (1u << this_lane()) - 1;
}

__device__ inline uint32_t warp_sum(uint32_t value) {
#if __CUDA_ARCH__ >= 800 && defined(__NVCC__)
    return __reduce_add_sync(WHOLE_WARP, value);
#else
    for (int gap = 1; gap < WARP; gap *= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, gap);
    return value;
#endif
}

// An inclusive scan, which starts afresh at each lane that has a bit in `heads`.
__device__ inline uint32_t warp_scan(uint32_t value, unsigned heads = 0) {
    int head = WARP - 1 - __clz((heads & (2 * lanes_below() + 1)) | 1);
#pragma unroll
    for (int gap = 1; gap < WARP; gap *= 2) {
        uint32_t left = __shfl_up_sync(WHOLE_WARP, value, gap);
        if (this_lane() - head >= gap)
            value += left;
    }
    return value;
}

// After such a scan, the sum that reaches a lane from its left, if `carry` reaches lane 0.
__device__ inline uint32_t sum_from_left(uint32_t scanned, unsigned heads, uint32_t carry) {
    uint32_t left = __shfl_up_sync(WHOLE_WARP, scanned, 1);
    return (this_lane() > 0 ? left : 0) + (heads & lanes_below() ? 0 : carry);
}

__device__ inline uint32_t from_last_lane(uint32_t value) {
    return __shfl_sync(WHOLE_WARP, value, WARP - 1);
}

// Where this warp's stretch starts, if each warp has `length` values.
__device__ inline int stretch_start(int length) {
    return (blockIdx.x * (blockDim.x / WARP) + this_warp()) * length;
}

template <int ROWS> __device__ bool moves_whole(const uint32_t *values, int count) {
    return (uintptr_t)values % sizeof(uint4) == 0 &&
           stretch_start(ROWS * ROW) + ROWS * ROW <= count;
}

// Each value is used once, so it is marked as the first to leave the cache.
// Zeros fill the stretch past the last value.
template <int ROWS> __device__ void load_rows(uint4 (&rows)[ROWS], const uint32_t *in, int count) {
    int first = stretch_start(ROWS * ROW) + 4 * this_lane();
    if (moves_whole<ROWS>(in, count)) {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            rows[row] = __ldcs((const uint4 *)(in + first + row * ROW));
        return;
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const uint32_t *four = in + first + row * ROW;
        int left = count - first - row * ROW;
        rows[row] = make_uint4(left > 0 ? four[0] : 0, left > 1 ? four[1] : 0,
                               left > 2 ? four[2] : 0, left > 3 ? four[3] : 0);
    }
}

template <int ROWS>
__device__ void store_rows(const uint4 (&rows)[ROWS], uint32_t *out, int count) {
    int first = stretch_start(ROWS * ROW) + 4 * this_lane();
    if (moves_whole<ROWS>(out, count)) {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            __stcs((uint4 *)(out + first + row * ROW), rows[row]);
        return;
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const uint32_t four[] = {rows[row].x, rows[row].y, rows[row].z, rows[row].w};
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (first + row * ROW + i < count)
                out[first + row * ROW + i] = four[i];
    }
}

// The same for rows of 32, a value a lane, which suit code that votes. `filler` ends the stretch.
template <int ROWS>
__device__ void load_values(uint32_t (&values)[ROWS], const uint32_t *in, int count,
                            uint32_t filler) {
    int start = stretch_start(ROWS * WARP), first = start + this_lane();
    if (start + ROWS * WARP <= count) {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            values[row] = (in + first)[row * WARP];
        return;
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        values[row] = row * WARP < count - first ? (in + first)[row * WARP] : filler;
}

template <int ROWS> __device__ uint32_t sum_rows(const uint4 (&rows)[ROWS]) {
    uint32_t sum = 0;
#pragma unroll
    for (uint4 four : rows)
        sum += four.x + four.y + four.z + four.w;
    return warp_sum(sum);
}

// Adds to those of four values that have a bit in `which`.
__device__ inline void add(uint4 &four, uint32_t amount, unsigned which = 15) {
    four.x += which & 1 ? amount : 0;
    four.y += which & 2 ? amount : 0;
    four.z += which & 4 ? amount : 0;
    four.w += which & 8 ? amount : 0;
}

} // namespace tuned

#endif
