// A block scan in miniature: four warps of four lanes, so that every number can be read
//
//     in        3 1  7  0 |  4  1  6  3
//     apart     3 4 11 11 |  4  5 11 14      each warp's last lane holds its total
//     totals           11 |          25      scanned
//     out       3 4 11 11 | 15 16 22 25      warp w adds totals[w - 1]
//
// This is block_scan.h with LANES for 32. A shuffle's last argument cuts the real warp into groups
// of that many lanes, which then stand for warps.
//
// lesson: 5.9
// view: dataflow
#include "scan.h"

const int LANES = 4, WARPS = 4;

// `mask` names the lanes of the real warp that call it.
__device__ int small_scan(unsigned mask, int value) {
    for (int gap = 1; gap < LANES; gap *= 2) {
        int left = __shfl_up_sync(mask, value, gap, LANES);
        if (threadIdx.x % LANES >= gap)
            value += left;
    }
    return value;
}

__global__ void scan_small_warps(const int *in, int *out, int count) {
    __shared__ int totals[WARPS];
    int t = threadIdx.x;
    int warp = t / LANES;
    int i = blockIdx.x * blockDim.x + t;

    // Each warp scans its own values, and its last lane publishes its total.
    warpreel_phase("scan warps");
    int sum = small_scan((1 << WARPS * LANES) - 1, i < count ? in[i] : 0);
    if (t % LANES == LANES - 1)
        totals[warp] = sum;
    __syncthreads();

    // The first warp scans the totals.
    warpreel_phase("scan totals");
    if (warp == 0)
        totals[t] = small_scan((1 << LANES) - 1, totals[t]);
    __syncthreads();

    // Each warp adds all that came before it.
    warpreel_phase("add");
    if (i < count)
        out[i] = warp > 0 ? totals[warp - 1] + sum : sum;
}

int main(int argc, char **argv) {
    TileScan scan = {scan_small_warps, INCLUSIVE, WARPS * LANES, WARPS * LANES, 1, nullptr};
    return run_scan(scan, size_argument(argc, argv, WARPS * LANES));
}
