// Runs one kernel, then ends in the way that its argument names. Tests find the marked lines.
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void speak(int number) { printf("device %d\n", number); }
__global__ void insist(int number) { assert(number == 1); }
__global__ void grind(unsigned *state) {
    for (unsigned long long i = 0; i < 1ULL << 60; i++)
        *(volatile unsigned *)state += 1;
}

__attribute__((noinline)) static int sink(int depth) {
    volatile char large[1 << 16];
    large[0] = (char)depth;
    return depth < 0 ? 0 : sink(depth + 1) + large[0];
}

static void sticky(int *values) {
    int host;
    insist<<<1, 1>>>(2);
    printf("launch: %s\n", cudaGetErrorName(cudaGetLastError()));
    printf("wait: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaGetLastError();
    printf("again: %s\n", cudaGetErrorName(cudaGetLastError()));
    printf("copy: %s\n", cudaGetErrorName(cudaMemcpy(&host, values, 4, cudaMemcpyDeviceToHost)));
    cudaDeviceReset();
    printf("after reset: %s\n", cudaGetErrorName(cudaMalloc(&values, 4)));
}

int main(int count, char **words) {
    const char *how = count > 1 ? words[1] : "";
    int *values;
    cudaMalloc(&values, 32 * sizeof(int));
    fill<<<1, 32>>>(values);
    cudaDeviceSynchronize();
    printf("began\n");
    if (!strcmp(how, "status"))
        return 7;
    if (!strcmp(how, "echo")) {
        int number = 0;
        return scanf("%d", &number) != 1 || printf("%s %s %d\n", words[0], words[2], number) < 0;
    }
    if (!strcmp(how, "null"))
        *(volatile int *)(size_t)(count - 2) = 1; // mark: null
    if (!strcmp(how, "device"))
        printf("%d\n", values[3]); // mark: device
    if (!strcmp(how, "free"))
        free(values); // mark: free
    if (!strcmp(how, "freed")) {
        cudaMallocManaged(&values, sizeof(int));
        cudaFree(values);
        printf("%d\n", values[0]); // mark: freed
    }
    if (!strcmp(how, "abort"))
        abort();
    if (!strcmp(how, "stack"))
        return sink(count);
    if (!strcmp(how, "deaf"))
        signal(SIGTERM, SIG_IGN);
    if (!strcmp(how, "sleep") || !strcmp(how, "deaf")) {
        fclose(fopen("waiting", "w"));
        for (;;) pause(); // mark: sleep
    }
    if (!strcmp(how, "grind")) {
        fclose(fopen("waiting", "w"));
        grind<<<1, 1>>>((unsigned *)values);
    }
    if (!strcmp(how, "print")) {
        speak<<<1, 1>>>(1);
        printf("host 1\n");
        cudaDeviceSynchronize();
        printf("host 2\n");
        speak<<<1, 1>>>(2);
        printf("host 3\n");
    }
    if (!strcmp(how, "sticky"))
        sticky(values);
    if (!strcmp(how, "volume")) {
        cudaArray_t array;
        cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        cudaMalloc3DArray(&array, &format, make_cudaExtent(2, 2, 2)); // mark: volume
    }
    if (!strcmp(how, "huge"))
        fill<<<1 << 30, 32>>>(values); // mark: huge
    return 0;
}
