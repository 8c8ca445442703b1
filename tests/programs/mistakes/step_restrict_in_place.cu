// One array is passed for both of two __restrict__ parameters, so a load after the store may be stale.
// says: input and output point to the same memory
#include <stdio.h>

#define COUNT 32
#ifdef FIXED
#define ALONE
#else
#define ALONE __restrict__
#endif

__global__ void step(const int *ALONE input, int *ALONE output, int *after) {
    output[threadIdx.x] = input[threadIdx.x] + 1; // fault: aliased-restrict
    after[threadIdx.x] = input[threadIdx.x];      // fault: aliased-restrict
}

int main(void) {
    int after[COUNT], wrong = 0, *d_values, *d_after;
    cudaMalloc(&d_values, sizeof after);
    cudaMalloc(&d_after, sizeof after);
    cudaMemset(d_values, 0, sizeof after);
    step<<<1, COUNT>>>(d_values, d_values, d_after); // fault: aliased-restrict
    cudaMemcpy(after, d_after, sizeof after, cudaMemcpyDeviceToHost);
    cudaFree(d_values);
    cudaFree(d_after);
    for (int i = 0; i < COUNT; i++)
        wrong |= after[i] != 1;
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
