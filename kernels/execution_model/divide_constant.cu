// Integer division by a constant: more instructions of PTX, and less time
//
//     value / 7      becomes the high half of value * 0x92492493, shifted and corrected
//
// The compiler turns a divisor that it knows into a multiplication. The results are those of
// divide_variable.cu, whose count of instructions is lower and whose time on a GPU is longer.
//
// lesson: 1.13
// view: lanes
// beside: divide-variable
#include "divide.h"

struct ByConstant {
    __host__ __device__ int operator()(int value) const {
        return value / 7;
    }
};

int main(int argc, char **argv) {
    return run_divide(ByConstant(), size_argument(argc, argv, WARP));
}
