// Wrong values whose trails have a clue, and some like them that must have none.
#include <math.h>

__global__ void leave_early(const float *in, float *sums) {
    __shared__ float tile[64];
    if (threadIdx.x >= 40)
        return;
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    sums[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 1];
}

// The first warp has finished when the second reads, but it left nothing undone.
__global__ void stay(const float *in, float *tails) {
    __shared__ float tile[65];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    tails[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 1];
}

__global__ void subtract(const float *in, float *gaps) {
    float top = -INFINITY;
    top = fmaxf(top, in[threadIdx.x]);
    float low = threadIdx.x == 5 ? -INFINITY : top;
    float gap = low - fminf(low, top);
    gaps[threadIdx.x] = __shfl_sync(~0U, gap, 5);
}

__global__ void grow(const float *in, float *powers) {
    float power = expf(in[threadIdx.x] * 10);
    powers[threadIdx.x] = power;
}

__global__ void divide(const float *powers, const float *in, float *shares, float *ratios) {
    shares[threadIdx.x] = powers[threadIdx.x] / powers[31];
    float zero = in[threadIdx.x] - in[3];
    ratios[threadIdx.x] = zero / zero;
}

__global__ void round_down(const float *in, float *whole, float *picked) {
    __shared__ int tile[32];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    whole[threadIdx.x] = tile[31 - threadIdx.x] * 2.0f;
    picked[threadIdx.x] = in[tile[31 - threadIdx.x]];
}

int main() {
    float *pinned, *in, *out[8];
    cudaMallocHost(&pinned, 64 * sizeof(float));
    for (int i = 0; i < 64; i++)
        pinned[i] = i + 0.5f;
    cudaMalloc(&in, 64 * sizeof(float));
    for (float *&array : out)
        cudaMalloc(&array, 64 * sizeof(float));
    cudaMemcpyAsync(in, pinned, 64 * sizeof(float), cudaMemcpyHostToDevice);
    leave_early<<<1, 64>>>(in, out[0]);
    stay<<<1, 64>>>(in, out[1]);
    subtract<<<1, 32>>>(in, out[2]);
    grow<<<1, 32>>>(in, out[3]);
    divide<<<1, 32>>>(out[3], in, out[4], out[5]);
    round_down<<<1, 32>>>(in, out[6], out[7]);
    cudaDeviceSynchronize();
}
