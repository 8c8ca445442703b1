// A scan split over P workers: scan the parts, scan their totals, and add
//
//     in       3 1 |  7  0 |  4  1
//     apart    3 4 |  7  7 |  4  5
//     totals     4 |    11 |    16      scanned
//     out      3 4 | 11 11 | 15 16
//
// About 2 N additions, with a span of 2 N / P + P. This is the way for a few cores, and its three
// steps come back at every scale: lanes in a warp, warps in a block, blocks in a grid.
//
// lesson: 5.4
// view: dataflow
#include "workers.h"

const int WORKERS = 4;

__global__ void scan_workers(const int *in, int *out, int count) {
    __shared__ int totals[WORKERS];
    int worker = threadIdx.x;
    int stretch = (count + WORKERS - 1) / WORKERS;
    int start = worker * stretch;
    int end = min(start + stretch, count);

    // Each part is scanned as if it were all there is.
    warpreel_phase("scan parts");
    totals[worker] = scan_stretch(in, out, start, end);
    __syncthreads();

    // There are few totals, so one worker scans them.
    warpreel_phase("scan totals");
    if (worker == 0)
        scan_stretch(totals, totals, 0, WORKERS);
    __syncthreads();

    // Each part adds all that came before it.
    warpreel_phase("add");
    if (worker > 0)
        for (int i = start; i < end; i++)
            out[i] += totals[worker - 1];
}

int main(int argc, char **argv) {
    return run_workers(scan_workers, WORKERS, argc, argv);
}
