// Hillis and Steele's flat scan: few rounds and busy lanes, for more work
//
//     in    3 1  7  0  4  1  6  3
//     out   3 4 11 11 15 16 22 25      the sum of all up to here
//
// In each round, every value adds the one `gap` places to its left, and the gap doubles. That is
// log N rounds, half of what the tree takes, but about N log N additions: 129 for 32 values, where
// the tree does 62. A round reads one buffer and writes the other, so that no thread overwrites a
// value that another has still to read.
//
// lesson: 5.5
// view: dataflow
// beside: blelloch
#include "scan.h"

const int MOST = 1024;

// Each block scans a value a thread.
__global__ void scan_hillis_steele(const int *in, int *out, int count) {
    __shared__ int ping[MOST], pong[MOST];
    int *from = ping, *to = pong;
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;

    // Zeros fill the block past the last value.
    warpreel_phase("load");
    from[t] = i < count ? in[i] : 0;
    __syncthreads();

    // Each value becomes the sum of the 2 * gap that end at it.
    warpreel_phase("scan");
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        if (t >= gap)
            to[t] = from[t - gap] + from[t];
        else
            to[t] = from[t];
        __syncthreads();
        int *written = to;
        to = from;
        from = written;
    }

    // The buffer written last has the answer.
    warpreel_phase("store");
    if (i < count)
        out[i] = from[t];
}

int main(int argc, char **argv) {
    TileScan scan = {scan_hillis_steele, INCLUSIVE, 1, MOST, 1, nullptr};
    return run_scan(scan, size_argument(argc, argv, 16));
}
