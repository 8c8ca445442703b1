__global__ void mirror_pixels(const int *in, int *out, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        out[row * columns + columns - 1 - column] = in[row * columns + column];
}

void mirror(const int *in, int *out, int rows, int columns) {
    dim3 block(32, 8);
    dim3 grid((columns + 31) / 32, (rows + 7) / 8);
    if (rows > 0 && columns > 0)
        mirror_pixels<<<grid, block>>>(in, out, rows, columns);
}

__global__ void weigh_pixels(const int *pixels, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int4 p = reinterpret_cast<const int4 *>(pixels)[i];
    int red = p.x, green = p.y, blue = p.z, alpha = p.w;
    out[i] = (red + 2 * green + blue) * alpha;
}

void brightness(const int *pixels, int *out, int n) {
    if (n > 0)
        weigh_pixels<<<(n + 255) / 256, 256>>>(pixels, out, n);
}
