// A naive matrix product: a thread for each output, which loads a row of A and a column of B
//
//     A  1 2     B  0 1     A B  2 1
//        3 4        1 0          4 3
//
// Each multiply-add takes two loads from global memory. So each value of A and of B is loaded n
// times, once by every thread that needs it.
//
// lesson: 10.1
// view: arrays
#include "float_product.h"

__global__ void matmul_naive(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.y * TILE + threadIdx.y;
    int column = blockIdx.x * TILE + threadIdx.x;
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

int main(int argc, char **argv) {
    return run_float_product(matmul_naive, TILE, argc, argv);
}
