// Indexing in one dimension: each thread works out which value is its own
//
//     blockIdx.x    0 0 0 0   1 1 1 1
//     threadIdx.x   0 1 2 3   0 1 2 3
//     out           0 1 2 3   4 5           blocks of 4 threads, and 6 values
//
// Every thread runs the same code, and only its indices tell it from the others. Blocks come
// whole, so the last one usually has threads to spare, which must touch nothing. This program
// spells out the host's steps, which the others leave to array.h.
//
// lesson: 1.1
// view: grid
#include "../gallery.h"

__global__ void index_1d(int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = i;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 200);
    Array<int> result(count), expected(count);
    fill_counting(expected);

    // Sizes are in bytes, and `out` points into the device: the host may not follow it.
    int *out;
    CHECK(cudaMalloc(&out, count * sizeof(int)));
    index_1d<<<blocks_for(count, 64), 64>>>(out, count);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(result.host, out, count * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(out));
    return check(result.host, expected);
}
