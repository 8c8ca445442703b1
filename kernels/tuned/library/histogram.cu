// The histogram of bytes. Its kernel, which the sort shares, is in count_bytes.h.
#include "count_bytes.h"

cudaError_t tuned_histogram(const uint8_t *in, uint32_t *bins, size_t count, cudaStream_t stream) {
    if (!tuned::can_take(count, in) || !bins)
        return cudaErrorInvalidValue;
    if (cudaError_t status = cudaMemsetAsync(bins, 0, TUNED_BINS * sizeof *bins, stream))
        return status;
    return tuned::launch_count_bytes<1>(in, bins, count, stream);
}
