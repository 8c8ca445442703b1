// Sparse matrix times vector, a warp for each row: long rows go fast, short ones waste lanes
//
//     row      3 1 7 0 4      one entry for each lane
//     x        2 1 1 5 2      gathered by column
//     y        22             summed by shuffles
//
// A warp reads its row in order, so the loads coalesce and a long row takes a 32nd of the turns.
// A row of two entries, though, still takes a whole warp and five shuffles.
//
// lesson: 6.6
// view: lanes
// beside: spmv-thread
#include "../map_and_fold/warp_sum.h"
#include "matrix.h"

__global__ void spmv_warp(const int *row_starts, const int *columns, const int *values,
                          const int *x, int *y, int rows) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / WARP;
    int lane = threadIdx.x % WARP;
    // A whole warp leaves together, so none is missing from the shuffles.
    if (row >= rows)
        return;
    int sum = 0;
#pragma unroll 1
    for (int k = row_starts[row] + lane; k < row_starts[row + 1]; k += WARP)
        sum += values[k] * x[columns[k]];
    sum = warp_sum(sum);
    if (lane == 0)
        y[row] = sum;
}

int main(int argc, char **argv) {
    Product product(size_argument(argc, argv, 32, MOST_ROWS));
    spmv_warp<<<blocks_for(product.rows * WARP), THREADS>>>(
        product.row_starts.upload(), product.columns.upload(), product.values.upload(),
        product.x.upload(), product.y.device(), product.rows);
    return product.check_y();
}
