// An element-wise kernel is called in place, though its pointers are __restrict__.
// says: usually works
#include <stdio.h>

#define COUNT 64

template <class T> __global__ void twice(const T *__restrict__ input, T *__restrict__ output) {
    output[threadIdx.x] = 2 * input[threadIdx.x]; // warning: aliased-restrict
}

int main(void) {
    int values[COUNT] = {21}, *d_values;
    cudaMalloc(&d_values, 2 * sizeof values);
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
#ifdef FIXED
    int *d_output = d_values + COUNT;
#else
    int *d_output = d_values;
#endif
    twice<<<1, COUNT>>>(d_values, d_output);
    cudaMemcpy(values, d_output, sizeof values, cudaMemcpyDeviceToHost);
    puts(values[0] == 42 ? "ok" : "wrong");
}
