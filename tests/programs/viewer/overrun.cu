// The last thread reads one past the end of a shared array.
__global__ void differences(int *values) {
    __shared__ int tile[8];
    int t = threadIdx.x;
    tile[t] = values[t];
    __syncthreads();
    values[t] = tile[t + 1] - tile[t];
}

int main() {
    int *values;
    cudaMallocManaged(&values, 8 * sizeof(int));
    for (int i = 0; i < 8; i++)
        values[i] = i;
    differences<<<1, 8>>>(values);
    cudaDeviceSynchronize();
}
