// Thread 0 shares a pointer to its own local table, and the other threads follow it.
// says: another thread's local memory
#include <stdio.h>

#define COUNT 32
#ifdef FIXED
#define PLACE __shared__
#else
#define PLACE
#endif

__global__ void lookup(int *output, int key) {
    __shared__ int *published;
    PLACE int table[8];
    if (threadIdx.x == 0) {
        for (int i = 0; i < 8; i++)
            table[i] = i * i;
        published = table;
    }
    __syncthreads();
    output[threadIdx.x] = published[key]; // fault: invalid-pointer
}

int main(void) {
    int output[COUNT] = {0}, *d_output;
    cudaMalloc(&d_output, sizeof output);
    lookup<<<1, COUNT>>>(d_output, 3);
    cudaMemcpy(output, d_output, sizeof output, cudaMemcpyDeviceToHost);
    puts(output[5] == 9 ? "ok" : "wrong");
}
