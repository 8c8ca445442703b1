// A constant is uploaded before the device is chosen, so the chosen one never gets it.
// options: --devices 2
// says: scale reads factor on device 1, but the host set it only on device 0
#include <stdio.h>

#define COUNT 32

__constant__ int factor;

__global__ void scale(int *values) {
    values[threadIdx.x] = factor * threadIdx.x; // fault: wrong-device
}

int main(void) {
    int values[COUNT], wanted = 6, devices = 0, wrong = 0, *d_values;
    cudaGetDeviceCount(&devices);
#ifdef FIXED
    cudaSetDevice(devices - 1);
#endif
    cudaMemcpyToSymbol(factor, &wanted, sizeof wanted); // fault: wrong-device
    cudaSetDevice(devices - 1);
    cudaMalloc(&d_values, sizeof values);
    scale<<<1, COUNT>>>(d_values); // fault: wrong-device
    cudaMemcpy(values, d_values, sizeof values, cudaMemcpyDeviceToHost);
    cudaFree(d_values);
    for (int i = 0; i < COUNT; i++)
        wrong |= values[i] != wanted * i;
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
