// A dot product as a map and then a fold: clear, but the products go out and come back
//
//     a          3 1  7
//     b          2 5  1
//     products   6 5  7
//     total      18
//
// For each pair, the map reads two values and writes one, and the fold reads that one again: 16
// bytes. These kernels do so little arithmetic that their time is the time of their bytes.
//
// lesson: 4.9
// view: timeline
#include "dot.h"

__global__ void multiply(const int *a, const int *b, int *products, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        products[i] = a[i] * b[i];
}

__global__ void sum(const int *products, int *total, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    add_to_total(total, i < count ? products[i] : 0);
}

int main(int argc, char **argv) {
    Dot dot(argc, argv);
    Array<int> products(dot.count);
    multiply<<<blocks_for(dot.count), THREADS>>>(dot.a.upload(), dot.b.upload(), products.device(),
                                                 dot.count);
    sum<<<blocks_for(dot.count), THREADS>>>(products.device(), dot.total.upload(), dot.count);
    return dot.check_total(4);
}
