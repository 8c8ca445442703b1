// A serial scan: the least work, and a span as long as the input
//
//     in    3 1  7  0  4
//     out   3 4 11 11 15
//
// One thread keeps a running sum: N - 1 additions, each waiting for the one before. Every parallel
// scan does more work than this in order to wait less. The barrier does nothing for one thread,
// except give each addition a row of the picture.
//
// lesson: 5.2
// view: dataflow
#include "scan.h"

__global__ void scan_serial(const int *in, int *out, int count) {
    warpreel_phase("scan");
    for (int i = 0; i < count; i++) {
        out[i] = i > 0 ? out[i - 1] + in[i] : in[i];
        __syncthreads();
    }
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 8, 1 << 24);
    Array<int> in(count), out(count);
    fill_digits(in);
    scan_serial<<<1, 1>>>(in.upload(), out.device(), count);
    return check_scan(in, out, INCLUSIVE);
}
