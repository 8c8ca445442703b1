// The time between two events is asked for before the second one has been waited for.
#include <stdio.h>

#define COUNT 1024

__global__ void triple(int *values) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    values[index] = 3 * index;
}

int main(void) {
    int values[COUNT], wrong = 0, *d_values;
    float milliseconds = -1;
    cudaMalloc(&d_values, sizeof values);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    triple<<<COUNT / 128, 128>>>(d_values);
    cudaEventRecord(stop);
#ifdef FIXED
    cudaEventSynchronize(stop);
#endif
    cudaEventElapsedTime(&milliseconds, start, stop); // warning: unsynchronized-timing
    cudaMemcpy(values, d_values, sizeof values, cudaMemcpyDeviceToHost);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(d_values);
    wrong |= milliseconds < 0;
    for (int i = 0; i < COUNT; i++)
        wrong |= values[i] != 3 * i;
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
