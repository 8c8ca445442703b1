// Gather: each thread reads from where its index says, and writes to its own place
//
//     in        100 101 102 103
//     indices     2   0   3   1
//     out       102 100 103 101      out[i] = in[indices[i]]
//
// The writes are in order, so they coalesce; the reads go wherever the indices send them. Two
// threads may read the same value, and no harm is done: a gather never races.
//
// lesson: 7.1
// view: dataflow
#include "moving.h"

__global__ void gather(const int *in, const int *indices, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[indices[i]];
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Move move(count, RANDOM);
    gather<<<blocks_for(count), threads_for(count)>>>(move.in.upload(), move.indices.upload(),
                                                      move.out.device(), count);
    return move.check_as(GATHER);
}
