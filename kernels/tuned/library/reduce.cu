// The sum. All the time goes on reading, so each block reads one large tile and ends in one atomic.
#include "warp.h"

namespace tuned {

const int WARPS = 8, ROWS = 8, RESIDENT = 4;

__global__ void __launch_bounds__(WARPS *WARP, RESIDENT)
    reduce(const uint32_t *in, uint32_t *total, int count) {
    __shared__ uint32_t sums[WARPS];
    uint4 rows[ROWS];
    warpreel_phase("fold warps");
    load_rows(rows, in, count);
    uint32_t sum = sum_rows(rows);
    if (this_lane() == 0)
        sums[this_warp()] = sum;
    __syncthreads();

    // The first warp adds up the warps' sums.
    warpreel_phase("fold totals");
    if (this_warp() > 0)
        return;
    sum = warp_sum(this_lane() < WARPS ? sums[this_lane()] : 0);
    if (this_lane() == 0)
        atomicAdd(total, sum);
}

extern "C" cudaError_t tuned_reduce(const uint32_t *in, uint32_t *total, size_t count,
                                    cudaStream_t stream) {
    if (!can_take(count, in) || !total)
        return cudaErrorInvalidValue;
    if (cudaError_t status = cudaMemsetAsync(total, 0, sizeof *total, stream))
        return status;
    reduce<<<tiles_for(count, WARPS * ROWS * ROW), WARPS * WARP, 0, stream>>>(in, total,
                                                                              (int)count);
    return cudaGetLastError();
}

} // namespace tuned
