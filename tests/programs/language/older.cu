// The spellings of older books. A comment's __shfl_xor(x, 1) deserves no note.
#include "check.h"

#include <nvToolsExtCuda.h>

__global__ void old_warp_calls(int *out) {
    int t = threadIdx.x, sum = t;
    for (int reach = 16; reach > 0; reach /= 2)
        sum += __shfl_down(sum, reach);
    CHECK(__shfl(sum, 0) == 496);
    CHECK(__shfl_up(t * 0.5f, 1) == (t ? t - 1 : 0) * 0.5f);
    CHECK(__ballot(t < 4) == 15);
    CHECK(__any(t == 3) - __all(t) == 1);
#if CUDART_VERSION < 9000
    __shfl_xor(t, 1);
#endif
    out[t] = t;
}

int main() {
    cudaDeviceProp properties;
    int clockRate = 0, *out;
    cudaGetDeviceProperties(&properties, 0);
    cudaDeviceGetAttribute(&clockRate, cudaDevAttrClockRate, 0);
    CHECK(clockRate > 0 && properties.clockRate == clockRate);
    CHECK(properties.deviceOverlap && (&properties)->computeMode == cudaComputeModeDefault);
    cudaMallocManaged(&out, 128);
    CHECK(cudaMemPrefetchAsync(out, 128, 0) == cudaSuccess);
    CHECK(cudaMemAdvise(out, 128, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId) == 0);
    nvtxRangePushA("old days");
    old_warp_calls<<<1, 32>>>(out);
    nvtxRangePop();
    CHECK(cudaThreadSynchronize() == cudaSuccess && out[31] == 31);
    int status = finish();
    return cudaThreadExit() != cudaSuccess || status;
}
