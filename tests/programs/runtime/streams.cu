// Streams, events, callbacks, host threads, ranges and two devices. Run with --devices 2.
#include "check.h"
#include <nvtx3/nvToolsExt.h>
#include <thread>
#include <vector>

__device__ int per_device;

__global__ void bump(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
__global__ void mark(int value) { per_device = value; }

static void CUDART_CB copy_first(void *data) { ((int *)data)[1] = ((int *)data)[0]; }

static void overlap(void) {
    const size_t bytes = 1 << 20;
    int *host[2], *values[2];
    cudaStream_t streams[2];
    cudaEvent_t start, end;
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&end));
    for (int i = 0; i < 2; i++) {
        OK(cudaStreamCreate(&streams[i]));
        OK(cudaMallocHost(&host[i], bytes));
        OK(cudaMalloc(&values[i], bytes));
        for (size_t j = 0; j < bytes / sizeof(int); j++)
            host[i][j] = 10 * i;
    }
    OK(cudaEventRecord(start));
    nvtxRangePushA("pipeline");
    for (int i = 0; i < 2; i++) {
        OK(cudaMemcpyAsync(values[i], host[i], bytes, cudaMemcpyHostToDevice, streams[i]));
        bump<<<2, 32, 0, streams[i]>>>(values[i]);
        OK(cudaMemcpyAsync(host[i], values[i], bytes, cudaMemcpyDeviceToHost, streams[i]));
    }
    nvtxRangePop();
    OK(cudaLaunchHostFunc(streams[1], copy_first, host[1] + 63));
    OK(cudaEventRecord(end));
    int polls = 0;
    while (cudaEventQuery(end) == cudaErrorNotReady)
        polls++;
    CHECK(polls > 0);
    OK(cudaGetLastError());
    float milliseconds = 0;
    OK(cudaEventElapsedTime(&milliseconds, start, end));
    CHECK(milliseconds > 0);
    CHECK(host[0][0] == 1 && host[1][64] == 11 && host[1][65] == 10);
    OK(cudaStreamDestroy(streams[0]));
    GIVES(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(streams[0]));
}

static void work_on(int device, int *result) {
    int *value = NULL, current = -1;
    cudaSetDevice(device);
    cudaMalloc(&value, sizeof *value);
    cudaMemset(value, 0, sizeof *value);
    for (int i = 0; i < 20; i++)
        bump<<<1, 1, 0, cudaStreamPerThread>>>(value);
    cudaMemcpy(result, value, sizeof *value, cudaMemcpyDeviceToHost);
    cudaGetDevice(&current);
    *result += 100 * current + 1000 * cudaGetLastError();
}

static void threads(void) {
    int results[4];
    std::vector<std::thread> workers;
    CHECK(cudaSetDevice(2) == cudaErrorInvalidDevice); // no other thread may see this error
    for (int i = 0; i < 4; i++)
        workers.emplace_back(work_on, i % 2, &results[i]);
    for (int i = 0; i < 4; i++) {
        workers[i].join();
        CHECK(results[i] == 20 + 100 * (i % 2));
    }
    CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

static void peers(void) {
    int *values[2], count = 0, possible = 0, got = 0;
    OK(cudaGetDeviceCount(&count));
    CHECK(count == 2);
    for (int i = 0; i < 2; i++) {
        OK(cudaSetDevice(i));
        OK(cudaMalloc(&values[i], sizeof(int)));
        OK(cudaMemset(values[i], 0, sizeof(int)));
        mark<<<1, 1>>>(40 + i);
    }
    OK(cudaDeviceCanAccessPeer(&possible, 1, 0));
    CHECK(possible);
    OK(cudaDeviceEnablePeerAccess(0, 0));
    GIVES(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(0, 0));
    OK(cudaSetDevice(0));
    OK(cudaDeviceSynchronize());
    OK(cudaSetDevice(1));
    bump<<<1, 1>>>(values[0]);
    OK(cudaMemcpyPeer(values[1], 1, values[0], 0, sizeof(int)));
    OK(cudaMemcpy(&got, values[1], sizeof got, cudaMemcpyDeviceToHost));
    CHECK(got == 1);
    OK(cudaSetDevice(0));
    OK(cudaMemcpyFromSymbol(&got, per_device, sizeof got));
    CHECK(got == 40);
}

int main(void) {
    overlap();
    threads();
    peers();
    return verdict();
}
