// One launch doubles, and the next gathers what it wrote, backwards and far apart.
__global__ void twice(const int *in, int *middle) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    middle[i] = 2 * in[i];
}

__global__ void gather(const int *middle, const int *index, int *out) {
    int i = threadIdx.x;
    out[i] = middle[index[i]];
}

int main() {
    int host[192], picks[8];
    for (int i = 0; i < 192; i++)
        host[i] = i;
    for (int i = 0; i < 8; i++)
        picks[i] = 63 - 8 * i;
    int *in, *middle, *index, *out;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&middle, sizeof host);
    cudaMalloc(&index, sizeof picks);
    cudaMalloc(&out, sizeof picks);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(index, picks, sizeof picks, cudaMemcpyHostToDevice);
    twice<<<3, 64>>>(in, middle);
    gather<<<1, 8>>>(middle, index, out);
    cudaMemcpy(picks, out, sizeof picks, cudaMemcpyDeviceToHost);
}
