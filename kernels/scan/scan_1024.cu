// 1,024 values in 5 + 5 + 1 rounds: 32 warp scans, and one more for their totals
//
//     in    1 1 1 ...    1
//     out   1 2 3 ... 1024
//
// The largest block has 32 warps, whose totals just fill one warp. Two barriers are enough, where
// the tree needs 20, and it takes about 5 N additions, to the flat scan's 9 N. The kernel is in
// block_scan.h.
//
// lesson: 5.11
// view: dataflow
#include "block_scan.h"

int main(int argc, char **argv) {
    TileScan scan = {scan_block, INCLUSIVE, 1024, 1024, 1, nullptr};
    return run_scan(scan, size_argument(argc, argv, 1024));
}
