// What the products of floats share. The size is the matrices' side.
#ifndef WARPREEL_KERNELS_FLOAT_PRODUCT_H
#define WARPREEL_KERNELS_FLOAT_PRODUCT_H

#include "../gallery.h"

#include <float.h>

// A block has TILE by TILE threads. Try -DTILE=8, or 32.
#ifndef TILE
#define TILE 16
#endif

__device__ inline float value_or_zero(const float *matrix, int row, int column, int n) {
    return row < n && column < n ? matrix[row * n + column] : 0;
}

// A block makes `side` by `side` of the result.
inline int run_float_product(void (*kernel)(const float *a, const float *b, float *c, int n),
                             int side, int argc, char **argv) {
    int n = size_argument(argc, argv, 3 * side, 4096), blocks = blocks_for(n, side);
    Array<float> a(n * n), b(n * n), c(n * n);
    Array<double> expected(n * n);
    fill_fractions(a, 0, 1);
    fill_fractions(b, 0, 1);
    for (int row = 0; row < n; row++)
        for (int k = 0; k < n; k++)
            for (int column = 0; column < n; column++)
                expected[row * n + column] += (double)a[row * n + k] * b[k * n + column];
    kernel<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(a.upload(), b.upload(), c.device(), n);
    // Each of the n additions may round.
    return check(c, expected, n * FLT_EPSILON);
}

#endif
