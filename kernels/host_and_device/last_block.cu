// A fence and the last block: a whole sum in one launch
//
//     in        3 1 | 7 0 | 4 1      three blocks
//     partial   4     7     5
//     total     16                   by whichever block finishes last
//
// Blocks cannot wait for each other at a barrier, but they can count themselves out. The fence
// makes a block's partial sum visible before its ticket is; so the block that draws the last
// ticket can be sure of them all.
//
// lesson: 3.4
// view: lanes
#include "../gallery.h"
#include "../map_and_fold/warp_sum.h"

// A block is one warp. `tickets` starts at 0.
__global__ void sum_in_one_launch(const int *in, volatile int *partial, int *tickets, int *total,
                                  int count) {
    __shared__ bool is_last;
    int i = blockIdx.x * WARP + threadIdx.x;

    // Every block publishes its sum, and then takes a ticket.
    int sum = warp_sum(i < count ? in[i] : 0);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();

    // The last one adds up what all have published.
    if (!is_last)
        return;
    sum = 0;
    for (int block = threadIdx.x; block < gridDim.x; block += WARP)
        sum += partial[block];
    sum = warp_sum(sum);
    if (threadIdx.x == 0)
        *total = sum;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 128, 1 << 27);
    Array<int> in(count), partial(blocks_for(count, WARP)), tickets(1), total(1), expected(1);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[0] += in[i];
    sum_in_one_launch<<<partial.count, WARP>>>(in.upload(), partial.device(), tickets.upload(),
                                               total.device(), count);
    show("in", in);
    return check(total, expected, "total");
}
