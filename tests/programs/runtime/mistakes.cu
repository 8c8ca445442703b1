// Mistakes in host code. Each line with "fault: KIND" must be named by a finding of that kind,
// and the calls must give CUDA's error codes.
#include "check.h"

#define BAD_SHAPE (CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration)
#include <stdlib.h>

__constant__ int table[4];

__global__ void nothing(int *) {}

int main(void) {
    int host[16] = {0}, *small, *gone, *pinned, *elsewhere;
    cudaMalloc(&small, 16);
    cudaMalloc(&gone, 16);
    cudaMallocHost(&pinned, 16);
    cudaFree(gone);

    GIVES(cudaErrorInvalidValue, cudaMemcpy(small, host, 64, cudaMemcpyHostToDevice)); // fault: invalid-copy
    GIVES(cudaErrorInvalidValue, cudaMemcpy(host, small, 16, cudaMemcpyHostToDevice)); // fault: invalid-copy
    GIVES(cudaErrorInvalidValue, cudaMemcpy(&small, host, 16, cudaMemcpyHostToDevice)); // fault: invalid-copy
    GIVES(cudaErrorInvalidValue, cudaMemcpy(host, gone, 16, cudaMemcpyDeviceToHost)); // fault: invalid-copy
    GIVES(cudaErrorInvalidValue, cudaMemcpy(NULL, small, 16, cudaMemcpyDeviceToHost)); // fault: invalid-copy
    GIVES(cudaErrorInvalidValue, cudaMemcpy((void *)64, small, 16, cudaMemcpyDeviceToHost)); // fault: invalid-copy
    GIVES(cudaErrorInvalidValue, cudaMemset(host, 0, 16)); // fault: invalid-copy
    GIVES(cudaErrorInvalidValue, cudaMemset(small + 1, 0, 16)); // fault: invalid-copy
    GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(table, host, sizeof host)); // fault: invalid-copy
    GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("table", host, 4)); // fault: invalid-copy
    GIVES(cudaErrorInvalidPitchValue, cudaMemcpy2D(small, 4, host, 8, 8, 2, cudaMemcpyHostToDevice)); // fault: invalid-copy

    GIVES(cudaErrorInvalidValue, cudaFree(gone)); // fault: invalid-pointer
    GIVES(cudaErrorInvalidValue, cudaFree(host)); // fault: invalid-pointer
    GIVES(cudaErrorInvalidValue, cudaFree(small + 1)); // fault: invalid-pointer
    GIVES(cudaErrorInvalidValue, cudaFree(pinned)); // fault: invalid-pointer
    GIVES(cudaErrorInvalidValue, cudaMalloc((void **)small, 16)); // fault: invalid-pointer

    nothing<<<1, 1025>>>(small); // fault: invalid-launch
    CHECK(cudaPeekAtLastError() == BAD_SHAPE);
    OK(cudaDeviceSynchronize());
    CHECK(cudaGetLastError() == BAD_SHAPE);
    OK(cudaGetLastError());
    nothing<<<10 / 256, 256>>>(small); // fault: invalid-launch
    nothing<<<dim3(1, 65536), 1>>>(small); // fault: invalid-launch
    nothing<<<1, dim3(1, 1, 65)>>>(small); // fault: invalid-launch
    nothing<<<1, 1, 49 * 1024>>>(small); // fault: invalid-launch
    CHECK(cudaGetLastError() == cudaErrorInvalidValue);
    void *arguments[] = {&small};
    GIVES(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel((void *)nothing, dim3(17), dim3(1024), arguments, 0, 0)); // fault: invalid-launch

    cudaSetDevice(1);
    cudaMalloc(&elsewhere, 16);
    cudaSetDevice(0);
    nothing<<<1, 1>>>(elsewhere); // fault: invalid-pointer

    GIVES(cudaErrorMemoryAllocation, cudaMalloc(&gone, (size_t)1 << 40));
    CHECK(gone == NULL);
    return verdict();
}
