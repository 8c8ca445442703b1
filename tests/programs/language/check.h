// For the programs in this folder. CHECK works on the host and in kernels; finish() prints "ok"
// only if some checks ran and none failed.
#include <stdio.h>

static __device__ unsigned device_checks, device_failures;
static unsigned host_checks, host_failures;

static __host__ __device__ void check_that(bool holds, int line) {
#ifdef __CUDA_ARCH__
    atomicAdd(&device_checks, 1u);
    if (!holds && atomicAdd(&device_failures, 1u) < 10)
        printf("line %d fails in thread %d of block %d\n", line, threadIdx.x, blockIdx.x);
#else
    host_checks++;
    if (!holds && host_failures++ < 10)
        printf("line %d fails on the host\n", line);
#endif
}

#define CHECK(...) check_that((__VA_ARGS__), __LINE__)

static int finish() {
    unsigned checks = 0, failures = 0;
    CHECK(cudaGetLastError() == cudaSuccess);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    cudaMemcpyFromSymbol(&checks, device_checks, sizeof checks);
    cudaMemcpyFromSymbol(&failures, device_failures, sizeof failures);
    bool ok = checks + host_checks > 2 && failures + host_failures == 0;
    puts(ok ? "ok" : "wrong");
    return !ok;
}
