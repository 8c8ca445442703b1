// The groups that need no partition: any group, the block and the grid.
#ifndef WARPREEL_GROUPS_H
#define WARPREEL_GROUPS_H

namespace cooperative_groups {
namespace details {

WARPREEL_FUNCTION(unsigned, rank_in_block, (),
                  (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
WARPREEL_FUNCTION(unsigned, block_size, (), blockDim.x *blockDim.y *blockDim.z)
WARPREEL_FUNCTION(unsigned long long, block_count, (), 1ULL * gridDim.x * gridDim.y * gridDim.z)
WARPREEL_FUNCTION(unsigned long long, rank_of_block, (),
                  (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x)
WARPREEL_FUNCTION(unsigned, lane, (), __nvvm_read_ptx_sreg_laneid())
WARPREEL_FUNCTION(unsigned, rank_in_mask, (unsigned mask),
                  __popc(mask &__nvvm_read_ptx_sreg_lanemask_lt()))

// A barrier in a word of memory that starts at zero. The arrivals add up to 2^31, so the top bit
// flips when the last one comes, and the word is ready for the next use.
#define WARPREEL_COUNTING_BARRIER(name, scope)                                                     \
    WARPREEL_DEVICE void name(unsigned *word, bool is_first, unsigned count) {                     \
        unsigned share = is_first ? 0x80000000U - (count - 1) : 1, before, now;                    \
        asm volatile("atom.add.release." scope ".u32 %0, [%1], %2;"                                \
                     : "=r"(before)                                                                \
                     : "l"(word), "r"(share)                                                       \
                     : "memory");                                                                  \
        do                                                                                         \
            asm volatile("ld.acquire." scope ".u32 %0, [%1];" : "=r"(now) : "l"(word) : "memory"); \
        while ((int)(before ^ now) >= 0);                                                          \
    }
WARPREEL_COUNTING_BARRIER(meet_blocks, "gpu")
WARPREEL_COUNTING_BARRIER(meet_warps, "cta")

// A cooperative launch gives the grid a workspace: its size, then a barrier word. Other launches
// give none.
WARPREEL_DEVICE unsigned *grid_workspace() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    return (unsigned *)((unsigned long long)high << 32 | low);
}

WARPREEL_DEVICE void sync_grid() {
    unsigned *workspace = grid_workspace();
    if (!workspace)
        __trap();
    __syncthreads();
    if (rank_in_block() == 0)
        meet_blocks(workspace + 1, rank_of_block() == 0, block_count());
    __syncthreads();
}

WARPREEL_DEVICE void sync_warps(unsigned *word, unsigned size) {
    __syncwarp();
    if (lane() == 0)
        meet_warps(word, rank_in_block() % size == 0, size / 32);
    __syncwarp();
}

} // namespace details

// Any group. The classes below know their kind when they are compiled, and so hide its methods.
class thread_group {
  public:
    enum Kind { LANES, WARPS, BLOCK, GRID };
    Kind kind;
    unsigned extent; // the mask of LANES, or the size of WARPS
    unsigned *word;  // the barrier of WARPS

    WARPREEL_METHOD thread_group(Kind kind, unsigned extent = 0, unsigned *word = nullptr)
        : kind(kind), extent(extent), word(word) {
    }
    WARPREEL_METHOD unsigned long long num_threads() const {
        return kind == LANES   ? __popc(extent)
               : kind == WARPS ? extent
               : kind == BLOCK ? details::block_size()
                               : details::block_count() * details::block_size();
    }
    WARPREEL_METHOD unsigned long long size() const {
        return num_threads();
    }
    WARPREEL_METHOD unsigned long long thread_rank() const {
        unsigned rank = details::rank_in_block();
        return kind == LANES   ? details::rank_in_mask(extent)
               : kind == WARPS ? rank % extent
               : kind == BLOCK ? rank
                               : details::rank_of_block() * details::block_size() + rank;
    }
    WARPREEL_METHOD void sync() const {
        if (kind == LANES)
            __syncwarp(extent);
        else if (kind == WARPS)
            details::sync_warps(word, extent);
        else if (kind == BLOCK)
            __syncthreads();
        else
            details::sync_grid();
    }
};

class thread_block : public thread_group {
  public:
    WARPREEL_METHOD thread_block() : thread_group(BLOCK) {
    }
    WARPREEL_FUNCTION(void, sync, (), __syncthreads())
    WARPREEL_FUNCTION(unsigned, thread_rank, (), details::rank_in_block())
    WARPREEL_FUNCTION(unsigned, num_threads, (), details::block_size())
    WARPREEL_FUNCTION(unsigned, size, (), num_threads())
    WARPREEL_FUNCTION(dim3, group_index, (), blockIdx)
    WARPREEL_FUNCTION(dim3, thread_index, (), threadIdx)
    WARPREEL_FUNCTION(dim3, dim_threads, (), blockDim)
    WARPREEL_FUNCTION(dim3, group_dim, (), blockDim)
};

class grid_group : public thread_group {
  public:
    WARPREEL_METHOD grid_group() : thread_group(GRID) {
    }
    WARPREEL_FUNCTION(bool, is_valid, (), details::grid_workspace() != nullptr)
    WARPREEL_FUNCTION(void, sync, (), details::sync_grid())
    WARPREEL_FUNCTION(unsigned long long, block_rank, (), details::rank_of_block())
    WARPREEL_FUNCTION(unsigned long long, num_blocks, (), details::block_count())
    WARPREEL_FUNCTION(unsigned long long, thread_rank, (), thread_group(GRID).thread_rank())
    WARPREEL_FUNCTION(unsigned long long, num_threads, (), thread_group(GRID).num_threads())
    WARPREEL_FUNCTION(unsigned long long, size, (), num_threads())
    WARPREEL_FUNCTION(dim3, block_index, (), blockIdx)
    WARPREEL_FUNCTION(dim3, dim_blocks, (), gridDim)
    WARPREEL_FUNCTION(dim3, group_dim, (), gridDim)
    WARPREEL_FUNCTION(dim3, dim_threads, (),
                      dim3(gridDim.x *blockDim.x, gridDim.y *blockDim.y, gridDim.z *blockDim.z))
    WARPREEL_FUNCTION(dim3, thread_index, (),
                      dim3(blockIdx.x *blockDim.x + threadIdx.x,
                           blockIdx.y *blockDim.y + threadIdx.y,
                           blockIdx.z *blockDim.z + threadIdx.z))
};

// The toolkit keeps the state of large tiles here. Ours keep their own.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

WARPREEL_FUNCTION(thread_block, this_thread_block, (), thread_block())
template <unsigned MaxBlockSize>
WARPREEL_FUNCTION(thread_block, this_thread_block, (block_tile_memory<MaxBlockSize> &),
                  thread_block())
WARPREEL_FUNCTION(grid_group, this_grid, (), grid_group())

    template <class Group>
    WARPREEL_DEVICE void sync(const Group &group) {
    group.sync();
}

template <class Group> WARPREEL_DEVICE void synchronize(const Group &group) {
    group.sync();
}

template <class Group>
WARPREEL_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
    return group.thread_rank();
}

template <class Group>
WARPREEL_DEVICE auto group_size(const Group &group) -> decltype(group.num_threads()) {
    return group.num_threads();
}

} // namespace cooperative_groups

#endif
