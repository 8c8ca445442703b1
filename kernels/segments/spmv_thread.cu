// Sparse matrix times vector, a thread for each row: one long row holds up its warp
//
//     3 . 1       2       7
//     . 7 .   *   1   =   7
//     . . .       1       0
//
// The simplest way. But a warp runs as long as its longest row, with the other lanes idle, and
// neighbouring lanes read places that are a row apart.
//
// lesson: 6.5
// view: lanes
#include "matrix.h"

__global__ void spmv_thread(const int *row_starts, const int *columns, const int *values,
                            const int *x, int *y, int rows) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    int sum = 0;
#pragma unroll 1
    for (int k = row_starts[row]; k < row_starts[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}

int main(int argc, char **argv) {
    Product product(size_argument(argc, argv, 32, MOST_ROWS));
    spmv_thread<<<blocks_for(product.rows), threads_for(product.rows)>>>(
        product.row_starts.upload(), product.columns.upload(), product.values.upload(),
        product.x.upload(), product.y.device(), product.rows);
    return product.check_y();
}
