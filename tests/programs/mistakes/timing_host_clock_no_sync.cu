// The host's clock is read straight after the launch, so it times the asking and not the kernel.
#include <chrono>
#include <stdio.h>

#define COUNT 256
#define TERMS 200

__global__ void series(int *sums) {
    int index = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int term = 0; term < TERMS; term++)
        sum += (index + term) % 4;
    sums[index] = sum;
}

int main(void) {
    int sums[COUNT], wrong = 0, *d_sums;
    cudaMalloc(&d_sums, sizeof sums);
    auto start = std::chrono::steady_clock::now();
    series<<<COUNT / 64, 64>>>(d_sums); // warning: unsynchronized-timing
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    auto stop = std::chrono::steady_clock::now(); // warning: unsynchronized-timing
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    cudaFree(d_sums);
    wrong |= std::chrono::duration<double>(stop - start).count() < 0;
    for (int i = 0; i < COUNT; i++)
        wrong |= sums[i] != TERMS / 4 * 6;
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
