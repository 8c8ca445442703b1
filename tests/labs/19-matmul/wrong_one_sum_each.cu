// Stops at tiles in shared memory, with one sum for each thread.
//
// loses: Reuse in a thread
// cause: inefficient
// earns: 75 to 85

const int TILE = 16;

__global__ void product(const float *a, const float *b, float *c, int m, int inner, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int first = 0; first < inner; first += TILE) {
        left[y][x] = row < m && first + x < inner ? a[row * inner + first + x] : 0;
        right[y][x] = first + y < inner && column < n ? b[(first + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
    dim3 grid(columns / TILE + 1, rows / TILE + 1);
    product<<<grid, dim3(TILE, TILE)>>>(a, b, c, rows, inner, columns);
}
