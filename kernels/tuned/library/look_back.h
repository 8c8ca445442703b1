// How a block learns the sum of all the tiles before its own, in the same launch.
//
// scan/scan_look_back.cu has the idea. Here a whole warp looks back, at 32 tiles at a time. Block b
// takes tile b, with no ticket: like CUB's scan, this counts on blocks starting in order, as they
// do on NVIDIA's GPUs, though CUDA does not promise it.
#ifndef WARPREEL_KERNELS_TUNED_LOOK_BACK_H
#define WARPREEL_KERNELS_TUNED_LOOK_BACK_H

#include "warp.h"

namespace tuned {

// A state and a sum share one word, so that they arrive together and no fence is needed.
typedef unsigned long long Status;
enum State { NOT_READY, ALONE, SO_FAR };

// Polling slows the very stores that it waits for. So each status has a cache line to itself, which
// matters more than any other choice here, and a block pauses between tries.
const int SPACING = 16, PAUSE_NS = 600;

__device__ inline void publish(Status *status, State state, uint32_t sum) {
    asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(status), "l"((Status)state << 32 | sum));
}

__device__ inline Status peek(const Status *status) {
    Status word;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(status));
    return word;
}

// For one whole warp. If a segment starts in the tile, its total is already the sum so far.
__device__ inline uint32_t look_back(Status *statuses, uint32_t total, bool has_head) {
    int tile = blockIdx.x, lane = this_lane();
    if (lane == 0)
        publish(&statuses[SPACING * tile], has_head ? SO_FAR : ALONE, total);
    uint32_t before = 0;
    for (int earlier = tile - 1 - lane;;) {
        Status status = earlier >= 0 ? peek(&statuses[SPACING * earlier]) : (Status)SO_FAR << 32;
        unsigned finished = __ballot_sync(WHOLE_WARP, status >> 32 == SO_FAR);
        unsigned needed = finished ^ (finished - 1); // up to the nearest of those, or else all
        if (__ballot_sync(WHOLE_WARP, status >> 32 == NOT_READY) & needed) {
            __nanosleep(PAUSE_NS);
            continue;
        }
        before += needed >> lane & 1 ? (uint32_t)status : 0;
        if (finished)
            break;
        earlier -= WARP;
    }
    before = warp_sum(before);
    if (lane == 0 && !has_head)
        publish(&statuses[SPACING * tile], SO_FAR, before + total);
    return before;
}

// For the whole block. From each warp's total, gives the sum of all warps before it in the grid,
// back to the last that has a head.
template <int WARPS>
__device__ uint32_t sum_before_warp(Status *statuses, uint32_t total, bool has_head = false) {
    __shared__ uint32_t sums[WARPS], heads[WARPS];
    int lane = this_lane();
    if (lane == 0) {
        sums[this_warp()] = total;
        heads[this_warp()] = has_head;
    }
    __syncthreads();

    // The first warp scans the totals, and looks back.
    warpreel_phase("look back");
    if (this_warp() == 0) {
        unsigned restarts = __ballot_sync(WHOLE_WARP, lane < WARPS && heads[lane]);
        uint32_t scanned = warp_scan(lane < WARPS ? sums[lane] : 0, restarts);
        uint32_t before = look_back(statuses, from_last_lane(scanned), restarts != 0);
        before = sum_from_left(scanned, restarts, before);
        if (lane < WARPS)
            sums[lane] = before;
    }
    __syncthreads();

    warpreel_phase("store");
    return sums[this_warp()];
}

// Clears the statuses, and launches a block for each tile.
template <int TILE, class Kernel, class... Arguments>
cudaError_t launch_tiles(Kernel kernel, int threads, size_t count, void *scratch,
                         cudaStream_t stream, Arguments... arguments) {
    static_assert(TILE >= 4096 && SPACING <= 16, "tuned_scratch_bytes counts on these");
    if (!scratch || (uintptr_t)scratch % sizeof(Status) != 0)
        return cudaErrorInvalidValue;
    int tiles = tiles_for(count, TILE);
    if (cudaError_t status = cudaMemsetAsync(scratch, 0, tiles * SPACING * sizeof(Status), stream))
        return status;
    kernel<<<tiles, threads, 0, stream>>>(arguments..., (Status *)scratch, (int)count);
    return cudaGetLastError();
}

} // namespace tuned

#endif
