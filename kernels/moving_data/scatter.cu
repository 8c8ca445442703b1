// Scatter: each thread reads from its own place, and writes to where its index says
//
//     in        100 101 102 103
//     indices     2   0   3   1
//     out       101 103 100 102      out[indices[i]] = in[i]
//
// Now the reads coalesce and the writes go anywhere. Unlike a gather, a scatter is safe only if no
// two indices are equal: two threads that wrote to one place would race.
//
// lesson: 7.2
// view: dataflow
// beside: gather
#include "moving.h"

__global__ void scatter(const int *in, const int *indices, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[indices[i]] = in[i];
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Move move(count, RANDOM);
    scatter<<<blocks_for(count), threads_for(count)>>>(move.in.upload(), move.indices.upload(),
                                                       move.out.device(), count);
    return move.check_as(SCATTER);
}
