// The scan by key. A value is a head if its key differs from the one before. A tile with a head in
// it knows its sum so far at once, so with short runs a block looks back only to its neighbour.
#include "look_back.h"

namespace tuned {

const int WARPS = 4, ROWS = 8, RESIDENT = 4;
static_assert(4 * ROWS <= 32, "a word has a bit for each value of a lane");

// Scans four values in place, and gives a bit for each that is a head.
__device__ inline unsigned scan_four(uint4 &four, uint4 keys, uint32_t key_before) {
    bool x = keys.x != key_before, y = keys.y != keys.x, z = keys.z != keys.y, w = keys.w != keys.z;
    four.y += y ? 0 : four.x;
    four.z += z ? 0 : four.y;
    four.w += w ? 0 : four.z;
    return x | y << 1 | z << 2 | w << 3;
}

__global__ void __launch_bounds__(WARPS *WARP, RESIDENT)
    scan_by_key(const uint32_t *keys, const uint32_t *in, uint32_t *out, Status *statuses,
                int count) {
    uint4 key_rows[ROWS], rows[ROWS];
    int start = stretch_start(ROWS * ROW);
    warpreel_phase("scan warps");
    uint32_t last_key = start > 0 && start < count ? keys[start - 1] : 0;
    load_rows(key_rows, keys, count);
    load_rows(rows, in, count);

    uint32_t total = 0; // since the last head
    bool has_head = false;
    unsigned open = 0; // this lane's values that lie before the warp's first head
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        // Each lane takes the key to its left, and lane 0 the one that ended the row before.
        uint32_t offered = this_lane() == WARP - 1 ? last_key : key_rows[row].w;
        uint32_t key_before = __shfl_sync(WHOLE_WARP, offered, (this_lane() + WARP - 1) % WARP);
        last_key = key_rows[row].w;

        unsigned own_heads = scan_four(rows[row], key_rows[row], key_before);
        unsigned before_head = (own_heads - 1) & ~own_heads & 15;
        unsigned heads = __ballot_sync(WHOLE_WARP, own_heads);
        uint32_t scanned = warp_scan(rows[row].w, heads);
        add(rows[row], sum_from_left(scanned, heads, total), before_head);
        open |= has_head || heads & lanes_below() ? 0 : before_head << 4 * row;
        total = from_last_lane(scanned) + (heads ? 0 : total);
        has_head |= heads != 0;
    }

    uint32_t before = sum_before_warp<WARPS>(statuses, total, has_head);
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        add(rows[row], before, open >> 4 * row);
    store_rows(rows, out, count);
}

extern "C" cudaError_t tuned_scan_by_key(const uint32_t *keys, const uint32_t *in, uint32_t *out,
                                         size_t count, void *scratch, cudaStream_t stream) {
    if (!can_take(count, keys, in, out))
        return cudaErrorInvalidValue;
    return launch_tiles<WARPS * ROWS * ROW>(scan_by_key, WARPS * WARP, count, scratch, stream, keys,
                                            in, out);
}

} // namespace tuned
