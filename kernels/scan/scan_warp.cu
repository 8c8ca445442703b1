// A warp scan: the flat scan in registers, where its extra work is free
//
//     in    3 1  7  0  4  1  6  3
//     out   3 4 11 11 15 16 22 25
//
// A warp takes as long over an instruction with one lane as with 32, so what counts is rounds, not
// additions: 5 here, against the tree's 10. Shuffles need no shared memory and no barrier. The loop
// is warp_scan, in block_scan.h.
//
// lesson: 5.8
// view: dataflow
#include "block_scan.h"

// A block is one warp.
__global__ void scan_warp(const int *in, int *out, int count) {
    int i = blockIdx.x * WARP + threadIdx.x;
    warpreel_phase("scan");
    // Lanes past the end must still shuffle, so they carry zeros.
    int sum = warp_scan(i < count ? in[i] : 0);
    if (i < count)
        out[i] = sum;
}

int main(int argc, char **argv) {
    TileScan scan = {scan_warp, INCLUSIVE, WARP, WARP, 1, nullptr};
    return run_scan(scan, size_argument(argc, argv, WARP));
}
