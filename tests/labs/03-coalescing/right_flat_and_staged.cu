// A flat index for the image, and the pixels staged in shared memory.

__global__ void mirror_pixels(const int *in, int *out, int count, int columns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[i + columns - 1 - 2 * (i % columns)];
}

void mirror(const int *in, int *out, int rows, int columns) {
    mirror_pixels<<<rows * columns / 128 + 1, 128>>>(in, out, rows * columns, columns);
}

__global__ void weigh_pixels(const int *pixels, int *out, int n) {
    __shared__ int staged[4 * 128];
    int first = blockIdx.x * 128, t = threadIdx.x;
    for (int k = t; k < 4 * min(128, n - first); k += 128)
        staged[k] = pixels[4 * first + k];
    __syncthreads();
    const int *pixel = staged + 4 * t;
    if (first + t < n)
        out[first + t] = (pixel[0] + 2 * pixel[1] + pixel[2]) * pixel[3];
}

void brightness(const int *pixels, int *out, int n) {
    weigh_pixels<<<n / 128 + 1, 128>>>(pixels, out, n);
}
