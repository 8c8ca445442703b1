// A flat segmented scan: every list is scanned at once, and no sum crosses a head
//
//     in      3 1  7 0 4 1  6  3
//     heads   1 0  0 1 0 0  0  0
//     out     3 4 11 0 4 5 11 14
//
// This is the flat scan, with a flag beside each sum that says it has reached its head. Such a sum
// is finished. Any other adds the sum `gap` places to its left, and takes over that one's flag.
//
// lesson: 6.2
// view: dataflow
#include "segmented.h"

__global__ void segmented_flat(const int *in, const int *heads, int *out, int start, int count) {
    __shared__ int sums[TILE], finished[TILE];
    int t = threadIdx.x;
    int i = start + t;

    // A head is finished from the start.
    warpreel_phase("load");
    int sum = i < count ? load_value(in, heads, out, start, i) : 0;
    int done = i < count ? heads[i] : 1;

    // Everyone shows what they have; then those who are not finished reach further left.
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        sums[t] = sum;
        finished[t] = done;
        __syncthreads();
        warpreel_phase("scan");
        if (t >= gap && !done) {
            sum += sums[t - gap];
            done = finished[t - gap];
        }
        __syncthreads();
    }
    warpreel_phase("store");
    if (i < count)
        out[i] = sum;
}

int main(int argc, char **argv) {
    return run_segmented(segmented_flat, size_argument(argc, argv, 16, 1 << 24));
}
