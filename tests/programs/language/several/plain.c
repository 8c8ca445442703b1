#include <cuda_runtime.h>

int from_c(int value) {
    int class = 0; // a name that C++ forbids
    struct cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, class);
    return value + (properties.warpSize == 32);
}
