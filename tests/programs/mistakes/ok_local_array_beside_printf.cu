// The array is kept in registers, and printf's arguments take a place of about its size.
#include <stdio.h>

__global__ void print(int last, int count) {
    int letters[5] = {'o', 2, 3, 4, last};
    printf("%c%c%.0d%.0d%.0d%.0d\n", letters[0], letters[4], count, count, count, count);
}

int main(void) {
    print<<<1, 1>>>('k', 0);
    cudaDeviceSynchronize();
}
