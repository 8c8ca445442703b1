// Inclusive and exclusive scans: one is the other, shifted by a place
//
//     in          3 1 7 0 4
//     inclusive   3 3 7 7 7      the largest so far, this one included
//     exclusive   0 3 3 7 7      the largest before this one
//
// A scan takes any associative operator. For sums, subtracting the input also turns inclusive into
// exclusive, but only because addition has an inverse. A maximum has none; shifting always works.
//
// lesson: 5.1
// view: dataflow
// launch: 1
#include "../gallery.h"
#include "../primitives/primitives.h"

struct Larger {
    __host__ __device__ int operator()(int a, int b) const {
        return a > b ? a : b;
    }
};

// No digit is below 0, so 0 is the identity: what a scan of nothing gives.
__global__ void shift(const int *inclusive, int *exclusive, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        exclusive[i] = i > 0 ? inclusive[i - 1] : 0;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Array<int> in(count), inclusive(count), exclusive(count), expected(count);
    fill_digits(in);
    for (int i = 1; i < count; i++)
        expected[i] = Larger()(expected[i - 1], in[i - 1]);
    primitives::inclusive_scan(in.upload(), inclusive.device(), count, Larger());
    shift<<<blocks_for(count), threads_for(count)>>>(inclusive.device(), exclusive.device(), count);
    inclusive.download();
    show("in", in);
    show("inclusive", inclusive);
    return check(exclusive, expected, "exclusive");
}
