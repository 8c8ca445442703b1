// No sort: the lanes of a warp that bid for one lot agree on their best, and one of them offers it.

__global__ void offer(const int *lots, const int *bids, int *best, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lot = i < n ? lots[i] : -1, bid = i < n ? bids[i] : 0;
    bool is_best = i < n;
    for (int lane = 0; lane < 32; lane++) {
        int other_lot = __shfl_sync(0xffffffff, lot, lane);
        int other_bid = __shfl_sync(0xffffffff, bid, lane);
        is_best &= other_lot != lot || other_bid <= bid;
    }
    if (is_best)
        atomicMax(best + lot, bid);
}

__global__ void compare(const int *lots, const int *bids, const int *best, int *behind, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        behind[i] = best[lots[i]] - bids[i];
}

void auction(const int *lots, const int *bids, int *best, int *behind, int n, int lot_count) {
    cudaMemset(best, 0, lot_count * sizeof(int));
    offer<<<n / 256 + 1, 256>>>(lots, bids, best, n);
    compare<<<n / 256 + 1, 256>>>(lots, bids, best, behind, n);
}
