// Correct: a plain read is only the first guess of a compare-and-swap loop.
#include "common.h"

__global__ void multiply(const int *in, int *product) {
    int factor = in[blockIdx.x * blockDim.x + threadIdx.x] % 16 ? 1 : 2;
    int old = *product, guess;
    do {
        guess = old;
        old = atomicCAS(product, guess, guess * factor);
    } while (old != guess);
}
int main() {
    int *product = counting(1);
    multiply<<<4, 64>>>(counting(256), product);
    return verdict(product, 1, [](int) { return 1 << 16; });
}
