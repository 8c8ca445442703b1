// Tiles of 16 by 16, with a thread for each element.

__global__ void turn(const float *a, const float *b, float *out, int rows, int columns) {
    __shared__ float tile[16][17];
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < columns && y < rows)
        tile[threadIdx.y][threadIdx.x] = a[y * columns + x];
    __syncthreads();
    x = blockIdx.y * 16 + threadIdx.x;
    y = blockIdx.x * 16 + threadIdx.y;
    if (x < rows && y < columns)
        out[y * rows + x] = tile[threadIdx.x][threadIdx.y] + b[y * rows + x];
}

void transpose_add(const float *a, const float *b, float *out, int rows, int columns) {
    turn<<<dim3(columns / 16 + 1, rows / 16 + 1), dim3(16, 16)>>>(a, b, out, rows, columns);
}
