// Counts are added onto fresh managed memory, which CUDA does not promise to clear.
// says: Memory from cudaMallocManaged
#include <stdio.h>

#define COUNT 128
#define BINS 8

__global__ void tally(const int *keys, int *bins) {
    atomicAdd(&bins[keys[threadIdx.x]], 1); // fault: uninitialized-read
}

int main(void) {
    int *keys, *bins, wrong = 0;
    cudaMallocManaged(&keys, COUNT * sizeof(int));
    cudaMallocManaged(&bins, BINS * sizeof(int)); // fault: uninitialized-read
    for (int i = 0; i < COUNT; i++)
        keys[i] = 3 * i % BINS;
#ifdef FIXED
    for (int bin = 0; bin < BINS; bin++)
        bins[bin] = 0;
#endif
    tally<<<1, COUNT>>>(keys, bins);
    cudaDeviceSynchronize();
    for (int bin = 0; bin < BINS; bin++)
        wrong |= bins[bin] != COUNT / BINS;
    cudaFree(keys);
    cudaFree(bins);
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
