#include "parts.h"

__constant__ int weight;
__device__ int calls;
static __device__ int own = 2;
static __global__ void mark(int *out) { *out = own; }

__device__ int weighted(int value) {
    atomicAdd(&calls, 1);
    return weight * value;
}

void launch_mark(int *out) { mark<<<1, 1>>>(out); }
