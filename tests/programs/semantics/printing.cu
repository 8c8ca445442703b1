// Device printf and the device heap.
#include "common.h"

__global__ void print(const char *nothing, int *returned) {
    printf("integers: %d %i %u %x %X %o %c|\n", -5, 7, -1, 255, 255, 8, 'w');
    printf("sizes: %hd %hu %ld %lu %lld %llx|\n", 70000, -1, -5L << 40, 5UL << 40, -1LL, ~0ULL);
    printf("flags: %5d|%-5d|%05d|%+d|% d|%#x|%#o|%.4d|%8.3d|\n", 1, 2, 3, 4, 5, 6, 7, 8, 9);
    printf("reals: %f %e %E %g %G %a %lf|\n", 1.5f, 1e-7, 12345.678, 1e-5, 1e20, 0.75, 2.5);
    printf("precision: %.0f %8.2f|%-8.1e|%+.3g %#g|\n", 2.5, -3.14159, 1e10, 0.00012345, 1.0);
    printf("special: %f %f %g|\n", 1 / (double)threadIdx.x, -1 / (double)threadIdx.x, -0.0);
    printf("alignment: %c %f %d %lld %d %s|\n", 'a', 1.0, 2, 3LL, 4, "five");
    printf("strings: %s|%8s|%-8s|%.2s|%s|\n", "one", "two", "three", "four", "");
    printf("null string: %s|\n", nothing);
    printf("pointers: %p %p|\n", (void *)0x1234, nothing);
    printf("percent: 100%% %d%%|\n", 5);
    printf("star: %*d|%-*d|\n", 4, 1, 3, 2);
    printf("star precision: %.*f|\n", 2, 1.23456);
    printf("size_t: %zu|\n", sizeof(double));
    printf("unknown: %y %d|\n", 1, 2);
#define EIGHT(text) text text text text text text text text
#define EIGHT_VALUES 1, 2, 3, 4, 5, 6, 7, 8
    returned[0] = printf("many:" EIGHT(" %d %d %d %d") "|\n", EIGHT_VALUES, EIGHT_VALUES,
                         EIGHT_VALUES, EIGHT_VALUES);
    returned[1] = printf("none: |\n");
    returned[2] = printf("two: %d %s|\n", 1, "%d");
    returned[3] = printf(nothing, 1);
}

__global__ void use_heap(int *returned) {
    int *block = (int *)malloc(40);
    for (int i = 0; i < 10; i++)
        block[i] = i * i;
    returned[4] = block[returned[2] + 5];
    returned[5] = (size_t)block % 16;
    free(block);
    free(NULL);
    void *volatile too_large = malloc((size_t)1 << 30);
    returned[6] = too_large == NULL;
}

int main() {
    int *returned = zeroed_managed<int>(7);
    print<<<1, 1>>>(NULL, returned);
    use_heap<<<1, 1>>>(returned);
    finish_kernels();
    printf("returned: %d %d %d %d\n", returned[0], returned[1], returned[2], returned[3]);
    printf("heap: %d %d %d\n", returned[4], returned[5], returned[6]);
}
