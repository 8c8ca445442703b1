// A thread's sums, in loops that have constant bounds and no pragma. They belong in registers.
#ifndef SIDE
#define SIDE 8
#endif

__global__ void outer_products(const float *in, float *out, int steps, int limit) {
    float sums[SIDE][SIDE] = {};
    for (int k = 0; k < steps; k++)
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++)
                sums[i][j] += in[k + i] * in[k + j];
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            if (i < limit && j < limit)
                out[i * limit + j] = sums[i][j];
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, 2 * SIDE * sizeof(float));
    cudaMallocManaged(&out, SIDE * SIDE * sizeof(float));
    for (int i = 0; i < 2 * SIDE; i++)
        in[i] = i;
    outer_products<<<1, 1>>>(in, out, 2, SIDE);
    cudaDeviceSynchronize();
    bool is_right = out[SIDE * SIDE - 1] == (SIDE - 1) * (SIDE - 1) + SIDE * SIDE;
    cudaFree(in);
    cudaFree(out);
    return !is_right;
}
