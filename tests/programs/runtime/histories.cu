// Leaks, memsets, fresh managed memory and variables on two devices: each mistake, and right
// programs that look like it. Lines with no mark must get no finding.
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <vector>

__constant__ int gain, bias;
__device__ int counter, is_leader;

template <typename T> __global__ void add_one(T *values) {
    values[threadIdx.x] += 1;
}

__global__ void fill(int *values) {
    values[threadIdx.x] = 1;
}

__global__ void step(const int *old, int *next) {
    next[threadIdx.x] = old[threadIdx.x] + 1;
}

__global__ void accumulate(float *total) {
    *total += 1; // fault: cudaMallocManaged
}

__global__ void sum_all(const int *values, int *total) {
    atomicAdd(total, values[blockIdx.x * 1024]); // fault: never given a value
}

__global__ void use_gain(int *out) {
    *out = gain;
}

__global__ void use_others(int *out) {
    *out = bias + atomicAdd(&counter, 1);
}

__global__ void use_leader(int *out) {
    *out = is_leader;
}

static int *zeros() {
    int *array;
    cudaMalloc(&array, 256);
    cudaMemset(array, 0, 256);
    return array;
}

static void leaks() {
    int *old = zeros(), *next, *kept[6];
    for (int pass = 0; pass < 5; pass++, old = next) {
        cudaMalloc(&next, 128); // warning: 5 of those allocations are never freed: 640 bytes
        step<<<1, 32>>>(old, next);
    }
    for (int pass = 0; pass < 6; pass++)
        kept[pass] = zeros();
    for (int pass = 0; pass < 6; pass++)
        add_one<<<1, 32>>>(kept[pass]);
    for (int pass = 0; pass < 6; pass++) {
        cudaMalloc(&kept[pass], 128);
        fill<<<1, 32>>>(kept[pass]);
    }
    std::vector<int *> batches;
    for (int pass = 0; pass < 6; pass++) {
        int *batch;
        cudaMalloc(&batch, 128);
        batches.push_back(batch);
        fill<<<1, 32>>>(batch);
    }
    for (int pass = 0; pass < 6; pass++) {
        cudaMallocManaged(&next, 4);
        *next = pass;
    }
    fill<<<1, 32>>>(zeros());
    fill<<<1, 32>>>(zeros());
    fill<<<1, 32>>>(zeros());
    fill<<<1, 32>>>(zeros());
}

static void memsets() {
    int *array = zeros();
    cudaMemset(array, INT_MAX, 128); // warning: an int there becomes -1
    cudaMemset(array, 1, 128);       // warning: each one is 16843009, not 1
    add_one<<<1, 32>>>(array);
    cudaMemsetAsync(array, 1.0f, 128); // warning: each one is 2.36943e-38, not 1
    add_one<<<1, 32>>>((float *)array);
    const int idioms[] = {0, -1, 0xff, 0x7f, 0x3f, 0x3f3f3f3f, 0x80, 0xffff};
    for (int idiom : idioms) {
        cudaMemset(array, idiom, 128);
        add_one<<<1, 32>>>(array);
    }
    cudaMemset(array, 1, 128);
    add_one<<<1, 32>>>((char *)array);
    cudaMemset(array, 1, 128);
    fill<<<1, 32>>>(array);
    add_one<<<1, 32>>>(array);
}

static bool managed() {
    float *total;
    int *values, *sum, *later, *cleared;
    cudaMallocManaged(&total, sizeof *total);
    cudaMallocManaged(&values, 1 << 20);
    cudaMallocManaged(&sum, sizeof *sum);
    cudaMallocManaged(&later, 128);
    cudaMallocManaged(&cleared, 128);
    accumulate<<<1, 1>>>(total);
    memset(values, 0, 1 << 18);
    *sum = 0;
    sum_all<<<256, 1>>>(values, sum);
    fill<<<1, 16>>>(later);
    cudaDeviceSynchronize();
    for (int i = 16; i < 32; i++)
        later[i] = 0;
    add_one<<<1, 32>>>(later);
    cudaMemset(cleared, 0, 128);
    add_one<<<1, 32>>>(cleared);
    cudaDeviceSynchronize();
    return *total == 1 && *sum == 0 && values[(1 << 18) - 1] == 0 && later[31] == 1;
}

static void two_devices() {
    int one = 1, zero = 0;
    cudaMemcpyToSymbol(gain, &one, sizeof one);
    cudaMemcpyToSymbol(is_leader, &one, sizeof one);
    cudaMemcpyToSymbol(counter, &zero, sizeof zero);
    for (int device = 0; device < 2; device++) {
        cudaSetDevice(device);
        cudaMemcpyToSymbol(bias, &device, sizeof device);
        int *out = zeros();
        use_others<<<1, 1>>>(out);
        use_gain<<<1, 1>>>(out);   // fault: reads gain on device 1
        use_leader<<<1, 1>>>(out); // warning: reads is_leader on device 1
    }
}

int main() {
    leaks();
    memsets();
    bool is_right = managed();
    two_devices();
    cudaSetDevice(0);
    puts(is_right && cudaDeviceReset() == cudaSuccess ? "ok" : "wrong");
}
