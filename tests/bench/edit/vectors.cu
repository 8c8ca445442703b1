// A first CUDA program, in the style of C++, with dynamic shared memory.
#include <iostream>
#include <vector>

__global__ void reverse(int *values) {
    extern __shared__ int tile[];
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

int main() {
    const int n = 256;
    const size_t bytes = n * sizeof(int);
    std::vector<int> host(n);
    for (int i = 0; i < n; i++)
        host[i] = i;
    int *values;
    cudaMalloc(&values, bytes);
    cudaMemcpy(values, host.data(), bytes, cudaMemcpyHostToDevice);
    reverse<<<1, n, bytes>>>(values);
    cudaMemcpy(host.data(), values, bytes, cudaMemcpyDeviceToHost);
    std::cout << host[0] << std::endl;
    return host[0] != n - 1;
}
