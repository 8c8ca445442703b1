// Thread 0 reads the shared cell before the first, which belongs to another array.
#include "common.h"

__global__ void difference(int *data) {
    __shared__ int doubled[32], row[32];
    int t = threadIdx.x;
    row[t] = data[t];
    doubled[t] = 2 * data[t];
    __syncthreads();
#ifdef FIXED
    int left = t > 0 ? row[t - 1] : 0;
#else
    int left = threadIdx.x - 1 >= 0 ? row[t - 1] : 0; // fault: out-of-bounds
#endif
    data[t] = doubled[31 - t] - left;
}
int main() {
    int *data = counting(32);
    difference<<<1, 32>>>(data);
    return verdict(data, 32, [](int i) { return 64 - 3 * i; });
}
