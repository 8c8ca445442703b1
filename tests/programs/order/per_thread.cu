// This is right with the legacy default stream, and lacks two waits with a per-thread one.
#include <stdio.h>

__global__ void put(int *out) {
    out[threadIdx.x] = 7;
}

int main(void) {
    int *values, *pinned;
    unsigned long long zero, own;
    cudaStream_t stream;
    cudaMalloc(&values, 32 * sizeof(int));
    cudaMallocHost(&pinned, 32 * sizeof(int));
    cudaStreamCreate(&stream);
    cudaStreamGetId(0, &zero);
    cudaStreamGetId(cudaStreamPerThread, &own);
    put<<<1, 32>>>(values);
    cudaMemcpyAsync(pinned, values, 32 * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(0);
    printf("stream 0 is %s: %d\n", zero == own ? "per-thread" : "legacy", pinned[5]);
    return cudaDeviceSynchronize();
}
