// Keeps its tiles in half precision, though it sums in floats.
//
// loses: all
// cause: wrong-output
#include <cuda_fp16.h>

const int TILE = 16;

__global__ void product(const float *a, const float *b, float *c, int m, int inner, int n) {
    __shared__ __half left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int first = 0; first < inner; first += TILE) {
        left[y][x] = row < m && first + x < inner ? a[row * inner + first + x] : 0;
        right[y][x] = first + y < inner && column < n ? b[(first + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += (float)left[y][k] * (float)right[k][x];
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
    dim3 grid(columns / TILE + 1, rows / TILE + 1);
    product<<<grid, dim3(TILE, TILE)>>>(a, b, c, rows, inner, columns);
}
