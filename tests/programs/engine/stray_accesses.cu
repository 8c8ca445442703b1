// Stray accesses on three lines. What the stray loads return is not needed for the sums.
#include <stdio.h>

__global__ void add_pairs(const int *in, int *out, int *const *pointers, int count) {
    int first = 2 * threadIdx.x, second = first + 1;
    volatile int right = in[second];
    out[threadIdx.x] = in[first] + (second < count ? right : 0);
    out[threadIdx.x + count] = 1;
    int *unknown = pointers[count];
    if (*unknown > 0)
        *unknown = 0;
}

int main(void) {
    int values[5] = {1, 2, 3, 4, 5}, sums[3] = {0}, *in, *out, **pointers;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof sums);
    cudaMalloc(&pointers, sizeof *pointers);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    add_pairs<<<1, 3>>>(in, out, pointers, 5);
    cudaMemcpy(sums, out, sizeof sums, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", sums[0], sums[1], sums[2]);
}
