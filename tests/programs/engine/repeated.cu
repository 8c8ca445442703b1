// Launches that repeat with the same arguments, while something that they depend on changes.
#include <stdio.h>

__constant__ int factor = 2;

__global__ void scale(const int *in, int *out) { *out = *in * factor; }
__global__ void set(int *place, int value) { *place = value; }
__global__ void count(int *place) { atomicAdd(place, 1); }
__global__ void say() { printf("said\n"); }
__global__ void heavy(const int *in, int *out) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    out[index] = in[index] + 1;
}

void show(const int *place) {
    int value;
    cudaMemcpy(&value, place, sizeof value, cudaMemcpyDefault);
    printf("%d\n", value);
}

void scale_thrice(const int *in, int *out) {
    for (int i = 0; i < 3; i++)
        scale<<<1, 1>>>(in, out);
    cudaDeviceSynchronize();
}

int main() {
    int *in, *out, *managed, values[] = {1, 3, 0}, size = 1 << 22;
    cudaMalloc(&in, size * sizeof(int));
    cudaMalloc(&out, size * sizeof(int));
    cudaMallocManaged(&managed, sizeof(int));
    for (int i = 0; i < 2; i++) {
        cudaMemcpy(in, &values[i], sizeof(int), cudaMemcpyHostToDevice);
        scale_thrice(in, out);
        show(out);
    }
    set<<<1, 1>>>(in, 5);
    scale_thrice(in, out);
    show(out);
    for (*managed = 6; *managed <= 7; ++*managed)
        scale_thrice(managed, out);
    show(out);
    scale_thrice(in, out);
    cudaMemcpyToSymbol(factor, &values[2], sizeof(int));
    scale_thrice(in, out);
    show(out);
    for (int i = 0; i < 3; i++)
        count<<<1, 1>>>(out);
    show(out);
    for (int i = 0; i < 3; i++)
        say<<<1, 1>>>();
    cudaMemset(in, 0, size * sizeof(int));
    for (int i = 0; i < 2000; i++)
        heavy<<<size / 256, 256>>>(in, out);
    cudaDeviceSynchronize();
}
