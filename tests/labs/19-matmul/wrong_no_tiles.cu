// Reads every term from global memory.
//
// loses: Reuse in a block
// loses: Reuse in a thread
// cause: inefficient
// earns: 55 to 65

__global__ void product(const float *a, const float *b, float *c, int m, int inner, int n) {
    int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
    if (row >= m || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < inner; k++)
        sum += a[row * inner + k] * b[k * n + column];
    c[row * n + column] = sum;
}

void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
    product<<<dim3(columns / 16 + 1, rows / 16 + 1), dim3(16, 16)>>>(a, b, c, rows, inner, columns);
}
