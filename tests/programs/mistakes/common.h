// The host code that the short programs here share.
#include <stdio.h>
#include <stdlib.h>

#define FULL 0xffffffffu

// A device array with value(i) at index i.
template <typename Function> int *device_array(int count, Function value) {
    int *host = (int *)malloc(count * sizeof(int)), *device;
    for (int i = 0; i < count; i++)
        host[i] = value(i);
    cudaMalloc(&device, count * sizeof(int));
    cudaMemcpy(device, host, count * sizeof(int), cudaMemcpyHostToDevice);
    free(host);
    return device;
}

inline int *zeros(int count) {
    return device_array(count, [](int) { return 0; });
}

inline int *counting(int count) {
    return device_array(count, [](int i) { return i + 1; });
}

// Prints "ok" if the array has expected(i) at index i, and gives the exit status.
template <typename Function> int verdict(const int *device, int count, Function expected) {
    int *host = (int *)calloc(count, sizeof(int));
    bool wrong = cudaMemcpy(host, device, count * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < count; i++)
        wrong |= host[i] != expected(i);
    puts(wrong ? "wrong" : "ok");
    free(host);
    return wrong;
}

inline int triangle(int n) {
    return n * (n + 1) / 2;
}
