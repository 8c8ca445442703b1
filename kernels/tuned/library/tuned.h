// Data-parallel primitives for 32-bit integers, written for speed, with a C interface.
//
// Every pointer is to device memory. A call queues its work on the stream and returns. Sums wrap
// round. Any alignment works, and multiples of 16 bytes are fastest. `out` may be `in`, except for
// the filter. More than TUNED_MOST values, or a missing pointer, gives cudaErrorInvalidValue.
#ifndef WARPREEL_KERNELS_TUNED_H
#define WARPREEL_KERNELS_TUNED_H

#include <cuda_runtime.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TUNED_MOST = (1 << 30) - 1, TUNED_BINS = 256 };

// Room for the blocks of one call to talk to each other. It need not be cleared, but it must start
// at a multiple of 8 bytes, and calls that may overlap need one each.
static inline size_t tuned_scratch_bytes(size_t count) {
    return 128 * (count / 4096 + 1);
}

// The sort needs more: a second copy of the keys, and a count of each digit in each tile.
size_t tuned_sort_scratch_bytes(size_t count);

// 3 1 7 0  ->  0 3 4 11
cudaError_t tuned_exclusive_scan(const uint32_t *in, uint32_t *out, size_t count, void *scratch,
                                 cudaStream_t stream);

// 3 1 7 0  ->  11
cudaError_t tuned_reduce(const uint32_t *in, uint32_t *total, size_t count, cudaStream_t stream);

// An inclusive scan of each run of equal keys.
// 3 1 7 0 4, keys 5 5 2 2 5  ->  3 4 7 7 4
cudaError_t tuned_scan_by_key(const uint32_t *keys, const uint32_t *in, uint32_t *out, size_t count,
                              void *scratch, cudaStream_t stream);

// Keeps the values below the limit, in order, and says how many there are.
// 3 1 7 0 4, limit 4  ->  3 1 0, kept 3
cudaError_t tuned_filter(const uint32_t *in, uint32_t *out, uint32_t *kept, size_t count,
                         uint32_t limit, void *scratch, cudaStream_t stream);

// Counts each value of a byte, in TUNED_BINS bins.
// 3 1 3 0  ->  1 1 0 2 0 ...
cudaError_t tuned_histogram(const uint8_t *in, uint32_t *bins, size_t count, cudaStream_t stream);

// 3 1 7 0  ->  0 1 3 7
cudaError_t tuned_sort(const uint32_t *in, uint32_t *out, size_t count, void *scratch,
                       cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
