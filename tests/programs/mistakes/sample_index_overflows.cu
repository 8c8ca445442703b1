// A product of two ints passes 2^31 before it is scaled down to an index, and goes negative.
// says: The index overflowed
// says: computes 2150000000
#include <stdio.h>

#define COUNT 64
#define SPAN 50000000

__global__ void sample(const int *table, int span, int *output) {
    int place = threadIdx.x;
#ifdef FIXED
    long long offset = (long long)place * span;
#else
    int offset = place * span; // fault: out-of-bounds
#endif
    output[place] = table[offset / SPAN]; // fault: out-of-bounds
}

int main(void) {
    int table[COUNT], output[COUNT] = {0}, wrong = 0, *d_table, *d_output;
    for (int i = 0; i < COUNT; i++)
        table[i] = i + 1;
    cudaMalloc(&d_table, sizeof table);
    cudaMalloc(&d_output, sizeof output);
    cudaMemcpy(d_table, table, sizeof table, cudaMemcpyHostToDevice);
    sample<<<1, COUNT>>>(d_table, SPAN, d_output);
    cudaMemcpy(output, d_output, sizeof output, cudaMemcpyDeviceToHost);
    cudaFree(d_table);
    cudaFree(d_output);
    for (int i = 0; i < COUNT; i++)
        wrong |= output[i] != table[i];
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
