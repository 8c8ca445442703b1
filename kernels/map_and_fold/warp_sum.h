// A sum over a warp, by shuffles: the sequential reduction, in registers.
#ifndef WARPREEL_KERNELS_WARP_SUM_H
#define WARPREEL_KERNELS_WARP_SUM_H

#include "../primitives/array.h"

// All 32 lanes must call it. Only lane 0 gets the whole sum.
__device__ inline int warp_sum(int value) {
    for (int half = WARP / 2; half > 0; half /= 2)
        value += __shfl_down_sync(WHOLE_WARP, value, half);
    return value;
}

#endif
