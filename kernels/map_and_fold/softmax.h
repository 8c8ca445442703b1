// What the softmaxes share: n rows of n scores, a warp for each row, and the serial result.
#ifndef WARPREEL_KERNELS_SOFTMAX_H
#define WARPREEL_KERNELS_SOFTMAX_H

#include "../gallery.h"

#include <float.h>

const int ROWS_PER_BLOCK = 4;

// A block is WARP by ROWS_PER_BLOCK threads, so the lanes of a warp have one row.
__device__ inline int own_row() {
    return blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
}

struct Scores {
    const int n;
    const dim3 grid, block;
    Array<float> in, out;

    // In floats, the exponential of any of these scores is infinite.
    Scores(int argc, char **argv)
        : n(size_argument(argc, argv, WARP, 16384)), grid(blocks_for(n, ROWS_PER_BLOCK)),
          block(WARP, ROWS_PER_BLOCK), in(n * n), out(n * n) {
        fill_fractions(in, 96, 100);
    }

    // Gives the program's exit status. Doubles are wide enough for the plain formula.
    int check_out() {
        Array<double> expected(n * n);
        for (int row = 0; row < n; row++) {
            double sum = 0;
            for (int i = row * n; i < (row + 1) * n; i++)
                sum += expected[i] = exp((double)in[i]);
            for (int i = row * n; i < (row + 1) * n; i++)
                expected[i] /= sum;
        }
        // A lane adds n / WARP terms. The rest allows for the shuffles and the exponentials.
        return check(out, expected, (n / WARP + 32) * FLT_EPSILON);
    }
};

#endif
