// A million values in three passes: scan the blocks, scan their totals, and add
//
//     pass 1   3 4 11 |  0  4  5 |  6  9 11      each block alone
//     pass 2       11 |       16 |       27      their totals, scanned by one block
//     pass 3   3 4 11 | 11 15 16 | 22 25 27
//
// No barrier spans blocks, but the end of a launch does. The price is traffic: passes 1 and 3 each
// read and write every value, which is twice what a copy moves.
//
// lesson: 5.12
// view: timeline
#include "block_scan.h"

const int TILE = 1024;

__global__ void scan_blocks(const int *in, int *out, int *totals, int count) {
    int i = blockIdx.x * TILE + threadIdx.x;
    warpreel_phase("scan warps");
    int sum = block_scan(i < count ? in[i] : 0);
    if (i < count)
        out[i] = sum;
    if (threadIdx.x == TILE - 1)
        totals[blockIdx.x] = sum;
}

// One block. Up to 1,024 totals, which is a million values, its loop runs once.
__global__ void scan_totals(int *totals, int count) {
    for (int start = 0; start < count; start += TILE) {
        int i = start + threadIdx.x;
        warpreel_phase("scan warps");
        int sum = block_scan(i < count ? totals[i] : 0);
        if (i < count)
            totals[i] = start > 0 ? totals[start - 1] + sum : sum;
        __syncthreads();
    }
}

__global__ void add_totals(const int *totals, int *out, int count) {
    int i = blockIdx.x * TILE + threadIdx.x;
    if (blockIdx.x > 0 && i < count)
        out[i] += totals[blockIdx.x - 1];
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 1 << 20);
    Array<int> in(count), out(count), totals(blocks_for(count, TILE));
    fill_digits(in);
    scan_blocks<<<totals.count, TILE>>>(in.upload(), out.device(), totals.device(), count);
    scan_totals<<<1, TILE>>>(totals.device(), totals.count);
    add_totals<<<totals.count, TILE>>>(totals.device(), out.device(), count);
    return check_scan(in, out, INCLUSIVE);
}
