// A scan with one barrier too few: right within a warp, and wrong after it.
#include <cstdio>

__global__ void scan(const int *in, int *out) {
    // 前缀和 </script><b>&amp; "größe"
    __shared__ int sums[64];
    int t = threadIdx.x;
    sums[t] = in[t];
    __syncthreads();
    for (int gap = 1; gap < 64; gap *= 2) {
        if (t >= gap)
            sums[t] += sums[t - gap];
        __syncthreads();
    }
    out[t] = sums[t];
}

int main() {
    int *in, *out;
    cudaMallocManaged(&in, 64 * sizeof(int));
    cudaMallocManaged(&out, 64 * sizeof(int));
    for (int i = 0; i < 64; i++)
        in[i] = 1;
    scan<<<1, 64>>>(in, out);
    cudaDeviceSynchronize();
    printf("out[33] = %d\n", out[33]);
}
