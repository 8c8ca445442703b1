// Integer division by a variable: one instruction of PTX, and many of the GPU's
//
//     in    3 1 7 0 4
//     out   a long chain of value / 7 + in, from each
//
// A GPU has no integer divider, so its own compiler expands each division into a routine. That
// happens after PTX, where warpreel's counters do not see it: only a timing on hardware does.
// The kernel is in divide.h.
//
// lesson: 1.12
// view: lanes
#include "divide.h"

struct ByVariable {
    int divisor;

    __host__ __device__ int operator()(int value) const {
        return value / divisor;
    }
};

int main(int argc, char **argv) {
    return run_divide(ByVariable{7}, size_argument(argc, argv, WARP));
}
