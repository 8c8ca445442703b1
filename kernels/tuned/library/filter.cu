// The filter. A vote ranks the values that a warp keeps, and packs them into shared memory. Looking
// back then says where they go, and they leave as full, coalesced rows.
#include "look_back.h"

namespace tuned {

const int WARPS = 8, ROWS = 44, RESIDENT = 4; // a tile nearly fills 48 KiB of shared memory

__global__ void __launch_bounds__(WARPS *WARP, RESIDENT)
    filter(const uint32_t *in, uint32_t *out, uint32_t *kept, uint32_t limit, Status *statuses,
           int count) {
    __shared__ uint32_t packed[WARPS][ROWS * WARP];
    uint32_t values[ROWS];
    warpreel_phase("pack");
    load_values(values, in, count, limit);
    uint32_t *own = packed[this_warp()], *next = own;
#pragma unroll
    for (uint32_t value : values) {
        unsigned keepers = __ballot_sync(WHOLE_WARP, value < limit);
        uint32_t *place = next + __popc(keepers & lanes_below());
        if (value < limit)
            *place = value;
        next += __popc(keepers);
    }
    int total = (int)(next - own);

    // A row starts where the output's 128-byte line does, so that it fills whole sectors.
    uint32_t before = sum_before_warp<WARPS>(statuses, total);
    for (int i = this_lane() - (int)(before % WARP); i < total; i += WARP)
        if (i >= 0)
            (out + before)[i] = own[i];
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1)
        *kept = before + total;
}

extern "C" cudaError_t tuned_filter(const uint32_t *in, uint32_t *out, uint32_t *kept, size_t count,
                                    uint32_t limit, void *scratch, cudaStream_t stream) {
    if (!can_take(count, in, out) || !kept)
        return cudaErrorInvalidValue;
    return launch_tiles<WARPS * ROWS * WARP>(filter, WARPS * WARP, count, scratch, stream, in, out,
                                             kept, limit);
}

} // namespace tuned
