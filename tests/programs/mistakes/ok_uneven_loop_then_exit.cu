// Correct: threads leave a loop with barriers at different turns, and meet no barrier afterwards.
#include "common.h"

__global__ void twice(int *data, int count) {
    __shared__ int row[64];
    for (int i = threadIdx.x; i < count; i += 64) {
        row[threadIdx.x] = data[i];
        __syncthreads();
        data[i] = row[threadIdx.x] + row[threadIdx.x & ~1] - (i & ~1) - 1;
        __syncthreads();
    }
}
int main() {
    int *data = counting(421);
    twice<<<1, 64>>>(data, 421);
    return verdict(data, 421, [](int i) { return i + 1; });
}
