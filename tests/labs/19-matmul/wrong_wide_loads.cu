// Loads four values of each tile at once, but still uses each of them for one product.
//
// loses: Reuse in a thread
// cause: inefficient
// earns: 75 to 85

const int TILE = 32, PITCH = TILE + 4;

__global__ void product(const float *a, const float *b, float *c, int m, int inner, int n) {
    __shared__ __align__(16) float left[TILE][PITCH], right[TILE][PITCH];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < inner; start += TILE) {
        left[y][x] = row < m && start + x < inner ? a[row * inner + start + x] : 0;
        right[x][y] = start + y < inner && column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k += 4) {
            float4 p = *(float4 *)&left[y][k], q = *(float4 *)&right[x][k];
            sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
        }
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    if (rows > 0 && columns > 0)
        product<<<grid, dim3(TILE, TILE)>>>(a, b, c, rows, inner, columns);
}
