// 128 values from four warp scans: scan the warps, scan their totals, and add
//
//     warp totals   100 120  90 110
//     scanned       100 220 310 420
//     warps add       0 100 220 310
//
// These are the three steps of scan_workers.cu, with warps as the workers: 5 rounds in the warps,
// 2 for their four totals, and 1 to add. The kernel is in block_scan.h.
//
// lesson: 5.10
// view: dataflow
#include "block_scan.h"

int main(int argc, char **argv) {
    TileScan scan = {scan_block, INCLUSIVE, 128, 128, 1, nullptr};
    return run_scan(scan, size_argument(argc, argv, 128));
}
