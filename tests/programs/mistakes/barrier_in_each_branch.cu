// The two sides of a branch each have a barrier of their own.
#include "common.h"

__global__ void swap(int *data) {
    __shared__ int row[64];
    int t = threadIdx.x;
#ifdef FIXED
    row[t] = t % 2 ? data[t] : -data[t];
    __syncthreads();
    data[t] = row[t ^ 1];
#else
    if (t % 2) {
        row[t] = data[t];
        __syncthreads(); // fault: barrier-divergence
        data[t] = row[t - 1];
    } else {
        row[t] = -data[t];
        __syncthreads(); // fault: barrier-divergence
        data[t] = row[t + 1];
    }
#endif
}
int main() {
    int *data = counting(64);
    swap<<<1, 64>>>(data);
    return verdict(data, 64, [](int i) { return i % 2 ? -i : i + 2; });
}
