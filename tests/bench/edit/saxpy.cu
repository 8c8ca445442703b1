// A first CUDA program, in the style of C.
#include <cstdio>

__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

int main() {
    const int n = 1024;
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    for (int i = 0; i < n; i++) {
        x[i] = i;
        y[i] = 1;
    }
    saxpy<<<n / 256, 256>>>(n, 2, x, y);
    cudaDeviceSynchronize();
    printf("%g\n", y[n - 1]);
    return y[n - 1] != 2 * n - 1;
}
