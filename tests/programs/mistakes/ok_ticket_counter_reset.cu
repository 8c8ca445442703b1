// Correct: the block with the last ticket resets the counter with a plain store, for the next launch.
#include <stdio.h>

__device__ unsigned tickets;

__global__ void count_launches(int *launches) {
    __shared__ bool is_last;
    if (threadIdx.x == 0)
        is_last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (is_last && threadIdx.x == 40) {
        ++*launches;
        tickets = 0;
    }
}

int main(void) {
    int *launches;
    cudaMallocManaged(&launches, sizeof *launches);
    *launches = 0;
    for (int i = 0; i < 3; i++)
        count_launches<<<5, 64>>>(launches);
    cudaDeviceSynchronize();
    puts(*launches == 3 ? "ok" : "wrong");
    return *launches != 3;
}
