// Two streams feed a third, which waits for only one of them. Then the host reads a result early.
#include <cstdio>

__global__ void ramp(int *out, int slope) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = slope * threadIdx.x;
}

__global__ void add(const int *left, const int *right, int *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    sum[i] = left[i] + right[i];
}

int main() {
    const int count = 1 << 14, bytes = count * sizeof(int);
    int *left, *right, *sum, *result;
    cudaMalloc(&left, bytes);
    cudaMalloc(&right, bytes);
    cudaMalloc(&sum, bytes);
    cudaMallocHost(&result, bytes);
    cudaStream_t streams[3];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    ramp<<<count / 256, 256, 0, streams[0]>>>(left, 2);
    ramp<<<count / 256, 256, 0, streams[1]>>>(right, 5);
    cudaEventRecord(ready, streams[1]);
    cudaStreamWaitEvent(streams[2], ready);
    add<<<count / 256, 256, 0, streams[2]>>>(left, right, sum);
    cudaMemcpyAsync(result, sum, bytes, cudaMemcpyDeviceToHost, streams[2]);
    printf("%d\n", result[3]);
    cudaStreamSynchronize(streams[2]);
}
