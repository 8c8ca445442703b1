// Correct: a hand-made barrier for a small grid, used on each turn of a loop.
#include "common.h"

__global__ void rotate(int *data, int *arrived) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x;
    for (int turn = 0, value = 0; turn < 6; turn++) {
        if (turn % 2 == 0)
            value = data[(i + 40) % count];
        else
            data[i] = value;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0) {
            atomicAdd(arrived, 1);
            while (*(volatile int *)arrived < (turn + 1) * gridDim.x) {
            }
        }
        __syncthreads();
    }
}
int main() {
    int *data = counting(512);
    rotate<<<8, 64>>>(data, zeros(1));
    return verdict(data, 512, [](int i) { return (i + 120) % 512 + 1; });
}
