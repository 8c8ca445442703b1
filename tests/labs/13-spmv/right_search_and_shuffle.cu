// No primitives. Each nonzero searches for its row, and each warp folds its rows by shuffles.
#include <limits.h>

__global__ void clear(int *y, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < rows)
        y[r] = INT_MAX;
}

__global__ void fold(const int *row_starts, const int *columns, const int *weights, const int *x,
                     int *y, int rows, int nonzeros) {
    int k = blockIdx.x * blockDim.x + threadIdx.x, lane = k % 32, row = 0;
    for (int end = rows; end - row > 1;) {
        int middle = (row + end) / 2;
        if (row_starts[middle] <= k)
            row = middle;
        else
            end = middle;
    }
    int cost = k < nonzeros ? weights[k] + x[columns[k]] : INT_MAX;
    for (int gap = 1; gap < 32; gap *= 2) {
        int other = __shfl_down_sync(0xffffffff, cost, gap);
        if (__shfl_down_sync(0xffffffff, row, gap) == row)
            cost = min(cost, other);
    }
    if (__shfl_up_sync(0xffffffff, row, 1) != row || lane == 0)
        atomicMin(y + row, cost);
}

void relax(const int *row_starts, const int *columns, const int *weights, const int *x, int *y,
           int rows, int nonzeros) {
    if (rows == 0)
        return;
    clear<<<rows / 256 + 1, 256>>>(y, rows);
    fold<<<nonzeros / 256 + 1, 256>>>(row_starts, columns, weights, x, y, rows, nonzeros);
}
