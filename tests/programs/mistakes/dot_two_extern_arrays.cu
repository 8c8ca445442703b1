// Two extern __shared__ arrays are taken for separate, but both start at the same address.
// says: The arrays left and right are the same memory
#include <stdio.h>

#define COUNT 64

__global__ void dot(const int *x, const int *y, int *result) {
    extern __shared__ int left[]; // fault: shared-overlap
#ifdef FIXED
    int *right = left + COUNT;
#else
    extern __shared__ int right[]; // fault: shared-overlap
#endif
    left[threadIdx.x] = x[threadIdx.x];  // fault: shared-overlap
    right[threadIdx.x] = y[threadIdx.x]; // fault: shared-overlap
    __syncthreads();
    if (threadIdx.x == 0) {
        int sum = 0;
        for (int i = 0; i < COUNT; i++)
            sum += left[i] * right[i]; // fault: shared-overlap
        *result = sum;
    }
}

int main(void) {
    int x[COUNT], y[COUNT], expected = 0, result = 0, *d_x, *d_y, *d_result;
    for (int i = 0; i < COUNT; i++) {
        x[i] = i + 1;
        y[i] = i % 5;
        expected += x[i] * y[i];
    }
    cudaMalloc(&d_x, sizeof x);
    cudaMalloc(&d_y, sizeof y);
    cudaMalloc(&d_result, sizeof result);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, y, sizeof y, cudaMemcpyHostToDevice);
    dot<<<1, COUNT, sizeof x + sizeof y>>>(d_x, d_y, d_result);
    cudaMemcpy(&result, d_result, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(d_x);
    cudaFree(d_y);
    cudaFree(d_result);
    puts(result == expected ? "ok" : "wrong");
    return result != expected;
}
