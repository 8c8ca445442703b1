// Cooperative groups: each answer is compared with one worked out from the thread's number.
#include "check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__device__ int sum_between(int first, int last) { return (first + last) * (last - first + 1) / 2; }

__device__ int sum_in_any_group(cg::thread_group group, int *cells, int value) {
    int rank = group.thread_rank();
    for (int reach = group.size() / 2; reach > 0; reach /= 2) {
        cells[rank] = value;
        group.sync();
        if (rank < reach) value += cells[rank + reach];
        group.sync();
    }
    return value;
}

template <unsigned Size> __device__ void use_tile(cg::thread_block block) {
    cg::thread_block_tile<Size> tile = cg::tiled_partition<Size>(block);
    int t = block.thread_rank(), rank = t % Size, first = t - rank;
    CHECK(tile.thread_rank() == rank && tile.size() == Size);
    CHECK(tile.meta_group_rank() == t / Size && tile.meta_group_size() == block.size() / Size);
    CHECK(tile.shfl(t, 1) == first + 1);
    CHECK(tile.shfl_up(t, 1) == (rank ? t - 1 : t));
    CHECK(tile.shfl_down(t + 0.5, 2) == (rank + 2 < Size ? t + 2.5 : t + 0.5));
    CHECK(tile.shfl_xor(make_int3(t, 0, -t), 3).z == -(t ^ 3));
    CHECK(tile.ballot(rank == 2) == 4);
    CHECK(tile.any(t == 5) == (first <= 5 && 5 < first + Size));
    CHECK(!tile.all(rank > 0));
    CHECK(tile.match_any(rank / 2) == 3u << (rank & ~1));
    CHECK(cg::reduce(tile, t, cg::plus<int>()) == sum_between(first, first + Size - 1));
    CHECK(cg::reduce(tile, (float)t, cg::greater<float>()) == first + Size - 1);
    CHECK(cg::reduce(tile, t, [](int x, int y) { return min(x, y); }) == first);
    CHECK(cg::inclusive_scan(tile, t) == sum_between(first, t));
    CHECK(cg::exclusive_scan(tile, t) == sum_between(first, t) - t);
    CHECK(cg::tiled_partition<2>(tile).meta_group_rank() == rank / 2);
}

__global__ void tiles() {
    __shared__ int cells[64];
    cg::thread_block block = cg::this_thread_block();
    int t = threadIdx.y * 16 + threadIdx.x;
    CHECK(block.thread_rank() == t && block.size() == 64 && block.group_dim().y == 4);
    int total = sum_in_any_group(block, cells, t);
    CHECK(t != 0 || total == sum_between(0, 63));
    cg::sync(block);
    total = sum_in_any_group(cg::tiled_partition(block, 8), cells + t / 8 * 8, t);
    CHECK(t % 8 != 0 || total == sum_between(t, t + 7));
    use_tile<4>(block);
    use_tile<32>(block);
}

__global__ void partitions() {
    int t = threadIdx.x;
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::coalesced_group alike = cg::labeled_partition(warp, t % 4);
    CHECK(alike.size() == 8 && alike.thread_rank() == t / 4);
    CHECK(cg::reduce(alike, 1 << t % 4, cg::plus<int>()) == 8 << t % 4);
    CHECK(cg::binary_partition(warp, t < 5).size() == (t < 5 ? 5 : 27));
    if (t % 3 == 1) {
        cg::coalesced_group active = cg::coalesced_threads();
        int rank = t / 3;
        CHECK(active.size() == 11 && active.thread_rank() == rank);
        CHECK(active.shfl(t, 2) == 7);
        int above = active.shfl_down(t, 1), below = active.shfl_up(t, 2);
        CHECK((rank == 10 || above == t + 3) && (rank < 2 || below == t - 6));
        CHECK(active.ballot(t < 6) == 3);
        CHECK(cg::exclusive_scan(active, 2) == 2 * rank);
        CHECK(cg::tiled_partition(active, 4).size() == (rank < 8 ? 4 : 3));
    }
}

__global__ void large_tiles() {
    __shared__ cg::block_tile_memory<256> scratch;
    cg::thread_block block = cg::this_thread_block(scratch);
    auto tile = cg::tiled_partition<128>(block);
    int t = threadIdx.x, first = t / 128 * 128;
    CHECK(cg::reduce(tile, t, cg::plus<int>()) == sum_between(first, first + 127));
    CHECK(cg::exclusive_scan(tile, t) == sum_between(first, t) - t);
    CHECK(tile.shfl(t, 70) == first + 70);
    CHECK(tile.any(t == 200) == (t >= 128));
}

__global__ void whole_grid(int *cells) {
    __shared__ int copied[128];
    cg::grid_group grid = cg::this_grid();
    cg::thread_block block = cg::this_thread_block();
    int t = grid.thread_rank(), value = t;
    CHECK(grid.is_valid() && grid.size() == 128 && t == blockIdx.x * 32 + threadIdx.x);
    for (int turn = 1; turn <= 3; turn++) {
        cells[t] = value;
        grid.sync();
        value = cells[(t + 32) % 128];
        grid.sync();
        CHECK(value == (t + 32 * turn) % 128);
    }
    cg::memcpy_async(block, copied, cells, sizeof copied);
    cg::wait(block);
    CHECK(copied[127 - t] == (127 - t + 64) % 128);
}

int main() {
    int *cells;
    cudaMalloc(&cells, 128 * sizeof(int));
    tiles<<<1, dim3(16, 4)>>>();
    partitions<<<1, 32>>>();
    large_tiles<<<1, 256>>>();
    void *arguments[] = {&cells};
    CHECK(cudaLaunchCooperativeKernel((void *)whole_grid, 4, 32, arguments) == cudaSuccess);
    return finish();
}
