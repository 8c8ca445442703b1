// What the semantics programs share. Each prints lines of two kinds, which tests compare with what
// it printed on a GPU:
//   NAME: TEXT                        must be the same
//   NAME ~RELATIVE,ABSOLUTE: NUMBERS  each may differ by that much
// Given any argument, a program prints every value in place of a digest of them.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long Bits;

static bool verbose;

static inline Bits next_random() {
    static Bits state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    Bits mixed = (state ^ state >> 32) * 0x9e3779b97f4a7c15ULL;
    return mixed ^ mixed >> 29;
}

template <class T> T *zeroed_managed(size_t count) {
    T *items = NULL;
    cudaMallocManaged(&items, count * sizeof(T));
    memset(items, 0, count * sizeof(T));
    return items;
}

static inline void finish_kernels() {
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        error = cudaDeviceSynchronize();
    if (error != cudaSuccess) {
        printf("failed: %s\n", cudaGetErrorName(error));
        exit(1);
    }
}

template <class T> void print_exact(const char *name, const T *values, int count) {
    Bits digest = 0;
    printf("%s:", name);
    for (int i = 0; i < count; i++) {
        digest = (digest ^ digest >> 31 ^ values[i]) * 0x9e3779b97f4a7c15ULL + 1;
        if (verbose)
            printf(" %llx", (Bits)values[i]);
    }
    printf(" %08x\n", (unsigned)(digest >> 32));
}

template <class T>
void print_near(const char *name, double relative, double absolute, const T *values, int count) {
    printf("%s ~%g,%g:", name, relative, absolute);
    for (int i = 0; i < count; i++) {
        if (values[i] != values[i])
            printf(" nan");
        else
            printf(" %.*g", sizeof(T) == 8 ? 17 : 9, (double)values[i]);
    }
    printf("\n");
}
