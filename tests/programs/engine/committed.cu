// What a block holds back until it is committed. The argument picks the kernel.
#include <cstdio>
#include <cstring>

// Each block prints more than its output buffer holds.
__global__ void count_aloud(int lines) {
    for (int i = 0; i < lines; i++)
        printf("%40d\n", blockIdx.x * lines + i);
}

// Races on a piece of the heap, and then frees more pieces than the device remembers.
__global__ void race_then_free(int pieces) {
    __shared__ int *piece;
    if (threadIdx.x == 0)
        piece = (int *)malloc(4 * sizeof(int));
    __syncthreads();
    piece[2] = threadIdx.x;
    __syncthreads();
    for (int i = 0; threadIdx.x == 0 && i < pieces; i++) {
        free(piece);
        piece = (int *)malloc(4 * sizeof(int));
        __threadfence();
    }
}

// The same race, once in each block.
__global__ void race_in_each_block(int *out) {
    out[blockIdx.x] = threadIdx.x;
}

int main(int, char **argv) {
    int *out;
    cudaMalloc(&out, 50 * sizeof(int));
    if (strcmp(argv[1], "print") == 0)
        count_aloud<<<3, 1>>>(2000);
    else if (strcmp(argv[1], "free") == 0)
        race_then_free<<<1, 2>>>(10000);
    else
        race_in_each_block<<<50, 2>>>(out);
    cudaDeviceSynchronize();
}
