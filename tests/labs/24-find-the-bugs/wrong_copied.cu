// A right answer to the practice starter, handed in under a name.
//
// loses: all
// cause: needs-correct
// earns: 0 to 0

// Starter of: student@example.edu
#include <climits>

const int GAIN = 1101, WEIGHT = 2, OFFSET = 100, WIDTH = 10, TARGET = 20;

template <typename Body> __global__ void each(int n, Body body) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        body(i);
}

template <typename Body> void for_each(int n, Body body) {
    each<<<(n + 255) / 256, 256>>>(n, body);
}

void calibrate(const int *raw, int *levels, int n) {
    cudaMemcpy(levels, raw, n * sizeof(int), cudaMemcpyHostToDevice);
    for_each(n, [=] __device__(int i) { levels[i] = 1LL * GAIN * levels[i] / 1024; });
}

void smooth(const int *levels, int *curve, int n) {
    for_each(n, [=] __device__(int i) {
        int around = levels[max(i - 1, 0)] + levels[min(i + 1, n - 1)];
        curve[i] = (around + WEIGHT * levels[i]) / (WEIGHT + 2);
    });
}

void find_peak(const int *curve, int *peak, int n) {
    for_each(1, [=] __device__(int) { *peak = INT_MIN; });
    for_each(n, [=] __device__(int i) { atomicMax(peak, curve[i] + OFFSET); });
}

void count_sizes(const int *curve, unsigned *bins, int n) {
    for_each(64, [=] __device__(int i) { bins[i] = 0; });
    for_each(n, [=] __device__(int i) { atomicAdd(&bins[abs(curve[i]) / WIDTH % 64], 1); });
}

void sum_energy(const int *curve, unsigned long long *energy, int n) {
    cudaMemset(energy, 0, 8);
    for_each(n, [=] __device__(int i) {
        atomicAdd(energy, 1LL * (curve[i] - TARGET) * (curve[i] - TARGET));
    });
}
