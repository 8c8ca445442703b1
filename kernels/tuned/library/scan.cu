// The exclusive scan. A tile stays in registers from its load to its store, and is large, so that
// few tiles have to look back.
#include "look_back.h"

namespace tuned {

const int WARPS = 8, ROWS = 16, RESIDENT = 2;

__global__ void __launch_bounds__(WARPS *WARP, RESIDENT)
    scan(const uint32_t *in, uint32_t *out, Status *statuses, int count) {
    uint4 rows[ROWS];

    // Later tiles wait for this one's total, so that comes first.
    warpreel_phase("fold warps");
    load_rows(rows, in, count);
    uint32_t before = sum_before_warp<WARPS>(statuses, sum_rows(rows));

    // A lane scans its four values serially, and the warp scans the lanes' totals.
#pragma unroll
    for (uint4 &four : rows) {
        uint32_t own = four.x + four.y + four.z + four.w;
        uint32_t scanned = warp_scan(own);
        four = make_uint4(0, four.x, four.x + four.y, four.x + four.y + four.z);
        add(four, before + scanned - own);
        before += from_last_lane(scanned);
    }
    store_rows(rows, out, count);
}

extern "C" cudaError_t tuned_exclusive_scan(const uint32_t *in, uint32_t *out, size_t count,
                                            void *scratch, cudaStream_t stream) {
    if (!can_take(count, in, out))
        return cudaErrorInvalidValue;
    return launch_tiles<WARPS * ROWS * ROW>(scan, WARPS * WARP, count, scratch, stream, in, out);
}

} // namespace tuned
