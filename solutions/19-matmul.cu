// A matrix product with two levels of reuse: tiles in shared memory, and patches in registers.
//
//               b0 b1 b2 b3      For each k, a thread loads four values of a's column k and four of
//         a0     +  +  +  +      b's row k. Every pair of them is a term of one of its 16 sums, so
//         a1     +  +  +  +      8 loads feed 16 multiply-adds. With one sum a thread, 2 feed 1.
//         a2     +  +  +  +
//         a3     +  +  +  +

const int SIDE = 16;           // a block is SIDE by SIDE threads
const int PATCH = 4;           // a thread makes PATCH by PATCH elements of c
const int TILE = SIDE * PATCH; // so a block makes TILE by TILE
const int DEPTH = SIDE;        // values of k in shared memory at once

// Zeros outside a matrix add nothing to a sum, so the inner loop needs no bounds checks.
__device__ float element_or_zero(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

// A thread's rows and columns are SIDE apart. Neighbouring lanes then have neighbouring columns,
// which coalesces the stores and keeps the loads from tile_b in different banks.
__global__ void multiply_tiles(const float *a, const float *b, float *c, int rows, int inner,
                               int columns) {
    __shared__ float tile_a[TILE][DEPTH], tile_b[DEPTH][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sums[PATCH][PATCH] = {}; // registers, as long as every loop over them is unrolled

    for (int first = 0; first < inner; first += DEPTH) {
        // Each thread loads PATCH values of each tile. Lanes run along rows of a and of b.
        for (int p = 0; p < TILE; p += SIDE) {
            tile_a[y + p][x] = element_or_zero(a, rows, inner, row + p, first + x);
            tile_b[y][x + p] = element_or_zero(b, inner, columns, first + y, column + p);
        }
        __syncthreads();

        for (int k = 0; k < DEPTH; k++) {
            float from_a[PATCH], from_b[PATCH];
#pragma unroll
            for (int i = 0; i < PATCH; i++) {
                from_a[i] = tile_a[y + i * SIDE][k];
                from_b[i] = tile_b[k][x + i * SIDE];
            }
#pragma unroll
            for (int i = 0; i < PATCH; i++)
#pragma unroll
                for (int j = 0; j < PATCH; j++)
                    sums[i][j] += from_a[i] * from_b[j];
        }
        __syncthreads(); // nobody may load the next tiles while others still read these
    }

#pragma unroll
    for (int i = 0; i < PATCH; i++)
#pragma unroll
        for (int j = 0; j < PATCH; j++)
            if (row + i * SIDE < rows && column + j * SIDE < columns)
                c[(row + i * SIDE) * columns + column + j * SIDE] = sums[i][j];
}

void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
    // If only inner is 0, the kernel must still run, to store the zeros.
    if (rows == 0 || columns == 0)
        return;
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    multiply_tiles<<<grid, dim3(SIDE, SIDE)>>>(a, b, c, rows, inner, columns);
}
