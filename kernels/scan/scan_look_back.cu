// A scan in one pass: each block looks back at what earlier blocks have published
//
//     tile     0           1          2
//     says     so far 11   alone 5    (looking)      tile 2 adds 5, then 11, and stops
//
// A block publishes its tile's own total at once. Then it walks backwards, adding totals, until it
// meets a tile that knows its sum so far; and then it publishes its own. Every value is read once
// and written once, as in a copy.
//
// lesson: 5.13
// view: lanes
// block: last
// step: 3
// warp: 3
#include "block_scan.h"

const int TILE = 128;

// A state and a sum share one word, so that one atomic moves both and no fence is needed.
typedef unsigned long long Status;
enum State { NOT_READY, ALONE, SO_FAR };

__device__ void publish(Status *status, State state, int sum) {
    atomicExch(status, (Status)state << 32 | (unsigned)sum);
}

// Gives the sum of all tiles before this one.
__device__ int look_back(Status *statuses, int tile, int total) {
    publish(&statuses[tile], ALONE, total);
    int before = 0;
    for (int earlier = tile - 1; earlier >= 0; earlier--) {
        Status status;
        do
            status = atomicAdd(&statuses[earlier], 0);
        while (status >> 32 == NOT_READY);
        before += (int)status;
        if (status >> 32 == SO_FAR)
            break;
    }
    publish(&statuses[tile], SO_FAR, before + total);
    return before;
}

// `statuses` and `tickets` start as zeros.
__global__ void scan_look_back(const int *in, int *out, Status *statuses, int *tickets, int count) {
    __shared__ int tile, before;

    // Blocks start in any order. With tickets, a block waits only for those that have started.
    warpreel_phase("ticket");
    if (threadIdx.x == 0)
        tile = atomicAdd(tickets, 1);
    __syncthreads();

    // The tile is scanned alone; its last thread then has its total, and looks back.
    warpreel_phase("scan warps");
    int i = tile * TILE + threadIdx.x;
    int sum = block_scan(i < count ? in[i] : 0);
    if (threadIdx.x == TILE - 1)
        before = look_back(statuses, tile, sum);
    __syncthreads();

    // Every value adds what came before the tile.
    warpreel_phase("store");
    if (i < count)
        out[i] = before + sum;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 4 * TILE);
    Array<int> in(count), out(count), tickets(1);
    Array<Status> statuses(blocks_for(count, TILE));
    fill_digits(in);
    scan_look_back<<<statuses.count, TILE>>>(in.upload(), out.device(), statuses.upload(),
                                             tickets.upload(), count);
    return check_scan(in, out, INCLUSIVE);
}
