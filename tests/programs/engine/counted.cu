// Kernels small enough to count by hand. tests/e2e/counters_test.sh has the sums.
#include <warpreel.h>

__global__ void warp_scan(int *data) {
    int lane = threadIdx.x, sum = data[lane];
    warpreel_phase("scan");
    for (int gap = 1; gap < 32; gap *= 2) {
        int left = __shfl_up_sync(0xffffffff, sum, gap);
        if (lane >= gap)
            sum += left;
    }
    data[lane] = sum;
}

__global__ void uneven_warps(volatile int *data) {
    int t = threadIdx.x;
    for (int turn = 0; turn < (t < 32 ? 3 : 1); turn++)
        data[t] = turn;
    __syncthreads();
    for (int turn = 0; turn < (t < 32 ? 1 : 2); turn++)
        data[t] = turn;
}

__global__ void waits_for_later_block(volatile int *flag) {
    if (blockIdx.x == 1)
        *flag = 7;
    else
        while (*flag != 7) {
        }
}

__global__ void gathers(const int *data, int *out) {
    out[threadIdx.x] = data[data[threadIdx.x] + 1] + 1;
}

int main() {
    int *data;
    cudaMalloc(&data, 256);
    cudaMemset(data, 0, 256);
    warp_scan<<<1, 32>>>(data);
    uneven_warps<<<1, 64>>>(data);
    waits_for_later_block<<<2, 1>>>(data + 63);
    gathers<<<1, 8>>>(data, data + 32);
}
