// usage: many "BLOCKS LAUNCHES TURNS". Its values do not compress, and block 5 of 9 has a race.
#include <stdio.h>

__global__ void churn(unsigned *data, int turns, unsigned seed) {
    __shared__ unsigned row[256];
    unsigned value = (blockIdx.x * 256 + threadIdx.x + seed) * 2654435761u;
    for (int turn = 0; turn < turns; turn++) {
        row[threadIdx.x] = value;
        if (gridDim.x != 9 || blockIdx.x != 5)
            __syncthreads();
        value = (value ^ row[value >> 24] >> 9) * 2246822519u + turn;
        __syncthreads();
    }
    data[blockIdx.x * 256 + threadIdx.x] = value;
}

int main(int, char **arguments) {
    int blocks, launches, turns;
    if (sscanf(arguments[1], "%d %d %d", &blocks, &launches, &turns) != 3)
        return 2;
    unsigned *data;
    cudaMalloc(&data, blocks * 1024);
    for (int launch = 0; launch < launches; launch++)
        churn<<<blocks, 256>>>(data, turns, launch);
}
