// A scan split over two workers: half as much work again, in three quarters of the time
//
//     in      3 1  7  0 |  4  1  6  3
//     apart   3 4 11 11 |  4  5 11 14
//     out     3 4 11 11 | 15 16 22 25      the second half adds 11
//
// Each worker scans a half. Then the second half lacks the total of the first, and the two share
// the job of adding it. That is 1.5 N additions, with a span of 0.75 N.
//
// lesson: 5.3
// view: dataflow
#include "workers.h"

__global__ void scan_two_workers(const int *in, int *out, int count) {
    int worker = threadIdx.x;
    int middle = (count + 1) / 2;

    // Each half is scanned as if it were all there is.
    warpreel_phase("scan halves");
    scan_stretch(in, out, worker * middle, worker == 0 ? middle : count);
    __syncthreads();

    // The workers take turns along the second half.
    warpreel_phase("add");
    for (int i = middle + worker; i < count; i += 2)
        out[i] += out[middle - 1];
}

int main(int argc, char **argv) {
    return run_workers(scan_two_workers, 2, argc, argv);
}
