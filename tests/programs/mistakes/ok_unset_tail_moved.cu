// Correct: a transpose moves the unset part of an edge tile about, and never stores it.
#include "common.h"

__global__ void transpose(const int *in, int *out, int side) {
    __shared__ int tile[8][9];
    int x = threadIdx.x, y = threadIdx.y;
    if (x < side && y < side)
        tile[y][x] = in[y * side + x];
    __syncthreads();
    int value = tile[x][y];
    __syncthreads();
    tile[y][x] = value;
    if (x < side && y < side)
        out[y * side + x] = 2 * value;
}
int main() {
    int *out = zeros(25);
    transpose<<<1, dim3(8, 8)>>>(counting(25), out, 5);
    return verdict(out, 25, [](int i) { return 2 * (i % 5 * 5 + i / 5 + 1); });
}
