// Turns the indices, but not the grid.
//
// loses: all
// cause: wrong-output

__global__ void mirror_pixels(const int *in, int *out, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        out[row * columns + columns - 1 - column] = in[row * columns + column];
}

void mirror(const int *in, int *out, int rows, int columns) {
    dim3 block(32, 8);
    dim3 grid((rows + 31) / 32, (columns + 7) / 8);
    if (rows > 0 && columns > 0)
        mirror_pixels<<<grid, block>>>(in, out, rows, columns);
}

__global__ void weigh_pixels(const int *pixels, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int4 pixel = ((const int4 *)pixels)[i];
    out[i] = (pixel.x + 2 * pixel.y + pixel.z) * pixel.w;
}

void brightness(const int *pixels, int *out, int n) {
    if (n > 0)
        weigh_pixels<<<(n + 255) / 256, 256>>>(pixels, out, n);
}
