// Correct: a filter's whole buffer is copied back, and the host reads only the part that was filled.
#include <stdio.h>

#define COUNT 128

__global__ void keep_multiples(const int *input, int *kept, int *count) {
    int value = input[blockIdx.x * blockDim.x + threadIdx.x];
    if (value % 3 == 0)
        kept[atomicAdd(count, 1)] = value;
}

int main(void) {
    int input[COUNT], kept[COUNT], count = 0, balance = 0, *d_input, *d_kept, *d_count;
    for (int i = 0; i < COUNT; i++) {
        input[i] = i + 1;
        balance += input[i] % 3 == 0 ? input[i] : 0;
    }
    cudaMalloc(&d_input, sizeof input);
    cudaMalloc(&d_kept, sizeof kept);
    cudaMalloc(&d_count, sizeof count);
    cudaMemcpy(d_input, input, sizeof input, cudaMemcpyHostToDevice);
    cudaMemset(d_count, 0, sizeof count);
    keep_multiples<<<COUNT / 64, 64>>>(d_input, d_kept, d_count);
    cudaMemcpy(kept, d_kept, sizeof kept, cudaMemcpyDeviceToHost);
    cudaMemcpy(&count, d_count, sizeof count, cudaMemcpyDeviceToHost);
    cudaFree(d_input);
    cudaFree(d_kept);
    cudaFree(d_count);
    for (int i = 0; i < count; i++)
        balance -= kept[i];
    puts(balance ? "wrong" : "ok");
    return balance != 0;
}
