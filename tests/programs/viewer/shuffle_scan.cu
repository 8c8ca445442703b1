// A scan of floats in registers.
__global__ void warp_scan(const float *in, float *out) {
    int lane = threadIdx.x;
    float sum = in[lane];
    for (int gap = 1; gap < 32; gap *= 2) {
        float below = __shfl_up_sync(0xffffffff, sum, gap);
        if (lane >= gap)
            sum += below;
    }
    out[lane] = sum;
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, 32 * sizeof(float));
    cudaMallocManaged(&out, 32 * sizeof(float));
    for (int i = 0; i < 32; i++)
        in[i] = 0.5f;
    warp_scan<<<1, 32>>>(in, out);
    cudaDeviceSynchronize();
}
