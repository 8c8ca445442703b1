// The groups that come from partitions: lanes of one warp, and tiles of several warps.
#ifndef WARPREEL_TILES_H
#define WARPREEL_TILES_H

#include "warpreel_groups.h"

namespace cooperative_groups {
namespace details {

// A value of any type crosses lanes a word at a time.
#define WARPREEL_SHUFFLE_WORDS(name, shuffle)                                                      \
    template <class T> WARPREEL_DEVICE T name(unsigned mask, T value, int lane, int width) {       \
        unsigned words[(sizeof(T) + 3) / 4] = {};                                                  \
        __builtin_memcpy(words, &value, sizeof(T));                                                \
        for (unsigned &word : words)                                                               \
            word = shuffle(mask, word, lane, width);                                               \
        __builtin_memcpy(&value, words, sizeof(T));                                                \
        return value;                                                                              \
    }
WARPREEL_SHUFFLE_WORDS(shuffle, __shfl_sync)
WARPREEL_SHUFFLE_WORDS(shuffle_up, __shfl_up_sync)
WARPREEL_SHUFFLE_WORDS(shuffle_down, __shfl_down_sync)
WARPREEL_SHUFFLE_WORDS(shuffle_xor, __shfl_xor_sync)

// The lane of the member with this rank, or 32 if there is none.
WARPREEL_DEVICE unsigned lane_of_rank(unsigned mask, unsigned rank) {
    unsigned lane = 0;
    for (unsigned step = 16; step; step /= 2)
        lane += step * (__popc(mask & ((1U << (lane + step)) - 1)) <= rank);
    return lane + (rank >= __popc(mask));
}

// The members of `mask` whose ranks lie in the same run of `size` as the caller's.
WARPREEL_DEVICE unsigned tile_of_mask(unsigned mask, unsigned size) {
    unsigned first = rank_in_mask(mask) / size * size;
    return mask &
           ((1ULL << lane_of_rank(mask, first + size)) - (1ULL << lane_of_rank(mask, first)));
}

// The caller's tile in a group that is made of whole warps.
WARPREEL_FUNCTION(unsigned, tile_of_warp, (unsigned size),
                  size == 32 ? ~0U : ((1U << size % 32) - 1) << (lane() & -size))

// Where a group lies among those that its partition made.
class partition : public thread_group {
  public:
    unsigned meta_rank, meta_size;

    WARPREEL_METHOD partition(thread_group group, unsigned meta_rank, unsigned meta_size)
        : thread_group(group), meta_rank(meta_rank), meta_size(meta_size) {
    }
    WARPREEL_METHOD unsigned meta_group_rank() const {
        return meta_rank;
    }
    WARPREEL_METHOD unsigned meta_group_size() const {
        return meta_size;
    }
};

template <class Parent>
WARPREEL_DEVICE partition place_in(const Parent &parent, thread_group tile, unsigned size) {
    return partition(tile, parent.thread_rank() / size, (parent.size() + size - 1) / size);
}

// Votes and matches, given Group's way to turn a mask of lanes into a mask of ranks.
template <class Group> class lanes : public partition {
    WARPREEL_METHOD unsigned by_rank(unsigned mask) const {
        return static_cast<const Group *>(this)->ranks_of(mask);
    }

  public:
    WARPREEL_METHOD lanes(partition place) : partition(place) {
    }
    WARPREEL_METHOD void sync() const {
        __syncwarp(extent);
    }
    WARPREEL_METHOD int any(int predicate) const {
        return __any_sync(extent, predicate);
    }
    WARPREEL_METHOD int all(int predicate) const {
        return __all_sync(extent, predicate);
    }
    WARPREEL_METHOD unsigned ballot(int predicate) const {
        return by_rank(__ballot_sync(extent, predicate));
    }
    template <class T> WARPREEL_METHOD unsigned match_any(T value) const {
        return by_rank(__match_any_sync(extent, value));
    }
    template <class T> WARPREEL_METHOD unsigned match_all(T value, int &all_equal) const {
        return by_rank(__match_all_sync(extent, value, &all_equal));
    }
};

// Tells the constructor that splits a group from the one that copies a tile.
struct from_parent {};

template <unsigned Size, bool InOneWarp = Size <= 32> class tile : public lanes<tile<Size>> {
  public:
    template <class Parent>
    WARPREEL_METHOD tile(const Parent &parent, from_parent)
        : lanes<tile>(place_in(parent, {thread_group::LANES, tile_of_warp(Size)}, Size)) {
    }
    WARPREEL_FUNCTION(unsigned, thread_rank, (), rank_in_block() % Size)
    WARPREEL_METHOD unsigned ranks_of(unsigned mask) const {
        return (mask & this->extent) >> (lane() & -Size);
    }
    template <class T> WARPREEL_METHOD T shfl(T value, int rank) const {
        return shuffle(this->extent, value, rank, Size);
    }
    template <class T> WARPREEL_METHOD T shfl_up(T value, unsigned delta) const {
        return shuffle_up(this->extent, value, delta, Size);
    }
    template <class T> WARPREEL_METHOD T shfl_down(T value, unsigned delta) const {
        return shuffle_down(this->extent, value, delta, Size);
    }
    template <class T> WARPREEL_METHOD T shfl_xor(T value, unsigned bits) const {
        return shuffle_xor(this->extent, value, bits, Size);
    }
};

// Several warps, which meet and trade values in shared memory.
template <unsigned Size> class tile<Size, false> : public partition {
    template <class Parent> WARPREEL_DEVICE unsigned *fresh_barrier(const Parent &parent) {
        __shared__ unsigned tile_barriers[1024 / Size];
        unsigned *word = &tile_barriers[rank_in_block() / Size];
        parent.sync();
        if (thread_rank() == 0)
            *word = 0;
        parent.sync();
        return word;
    }

  public:
    template <class Parent>
    WARPREEL_METHOD tile(const Parent &parent, from_parent)
        : partition(place_in(parent, {WARPS, Size, fresh_barrier(parent)}, Size)) {
    }
    WARPREEL_FUNCTION(unsigned, thread_rank, (), rank_in_block() % Size)
    WARPREEL_METHOD void sync() const {
        sync_warps(word, Size);
    }
    // A cell for each warp of this tile.
    template <class T> WARPREEL_DEVICE T *cells() {
        __shared__ __align__(16) char tile_exchange[32][sizeof(T)];
        return (T *)tile_exchange[rank_in_block() / Size * (Size / 32)];
    }
    template <class T> WARPREEL_METHOD T shfl(T value, unsigned rank) const {
        if (thread_rank() == rank % Size)
            *cells<T>() = value;
        sync();
        value = *cells<T>();
        sync();
        return value;
    }
    WARPREEL_METHOD int any(int predicate) const {
        predicate = __any_sync(~0U, predicate);
        if (lane() == 0)
            cells<int>()[thread_rank() / 32] = predicate;
        sync();
        for (unsigned warp = 0; warp < Size / 32; warp++)
            predicate |= cells<int>()[warp];
        sync();
        return predicate != 0;
    }
    WARPREEL_METHOD int all(int predicate) const {
        return !any(!predicate);
    }
};

} // namespace details

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public details::tile<Size> {
    static_assert(Size && Size <= 1024 && !(Size & (Size - 1)),
                  "a tile's size is a power of two, up to 1024");

  public:
    WARPREEL_METHOD explicit thread_block_tile(details::tile<Size> tile)
        : details::tile<Size>(tile) {
    }
    WARPREEL_DEVICE constexpr unsigned num_threads() {
        return Size;
    }
    WARPREEL_DEVICE constexpr unsigned size() {
        return Size;
    }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
  public:
    WARPREEL_METHOD explicit thread_block_tile(details::tile<Size> tile)
        : thread_block_tile<Size>(tile) {
    }
};

// Any set of lanes of one warp. Ranks count its members from the lowest lane.
class coalesced_group : public details::lanes<coalesced_group> {
    template <class T> WARPREEL_METHOD T from_rank_or_self(T value, unsigned rank) const {
        return shfl(value, rank < size() ? rank : thread_rank());
    }

  public:
    WARPREEL_METHOD coalesced_group(unsigned mask, unsigned meta_rank = 0, unsigned meta_size = 1)
        : lanes(partition({LANES, mask}, meta_rank, meta_size)) {
    }
    WARPREEL_METHOD unsigned num_threads() const {
        return __popc(extent);
    }
    WARPREEL_METHOD unsigned size() const {
        return num_threads();
    }
    WARPREEL_METHOD unsigned thread_rank() const {
        return details::rank_in_mask(extent);
    }
    WARPREEL_METHOD unsigned ranks_of(unsigned mask) const {
        unsigned ranks = 0, bit = 1;
        for (unsigned rest = extent; rest; rest &= rest - 1, bit *= 2)
            ranks |= bit * ((mask & rest & -rest) != 0);
        return ranks;
    }
    template <class T> WARPREEL_METHOD T shfl(T value, unsigned rank) const {
        return details::shuffle(extent, value, details::lane_of_rank(extent, rank), 32);
    }
    template <class T> WARPREEL_METHOD T shfl_up(T value, unsigned delta) const {
        return from_rank_or_self(value, thread_rank() - delta);
    }
    template <class T> WARPREEL_METHOD T shfl_down(T value, unsigned delta) const {
        return from_rank_or_self(value, thread_rank() + delta);
    }
};

WARPREEL_FUNCTION(coalesced_group, coalesced_threads, (), coalesced_group(__activemask()))

template <unsigned Size, class Parent>
WARPREEL_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    return thread_block_tile<Size, Parent>(details::tile<Size>(parent, details::from_parent()));
}

WARPREEL_FUNCTION(thread_block_tile<1>, this_thread, (), tiled_partition<1>(thread_block()))

WARPREEL_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    details::partition place = details::place_in(parent, parent, size);
    return {details::tile_of_mask(parent.extent, size), place.meta_rank, place.meta_size};
}

// `size` is a power of two, up to 32. A block's last tile may be short.
WARPREEL_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
    if (parent.kind == thread_group::LANES)
        return tiled_partition(coalesced_group(parent.extent), size);
    unsigned in_warp = details::block_size() - details::rank_in_block() / 32 * 32;
    return {thread_group::LANES, details::tile_of_warp(size) & ~0U >> (32 - min(in_warp, 32U))};
}

template <class Group, class Label>
WARPREEL_DEVICE coalesced_group labeled_partition(const details::lanes<Group> &parent,
                                                  Label label) {
    unsigned peers = __match_any_sync(parent.extent, (unsigned long long)label);
    unsigned leader = peers & -peers;
    unsigned leaders = __ballot_sync(parent.extent, leader == 1U << details::lane());
    return coalesced_group(peers, __popc(leaders & (leader - 1)), __popc(leaders));
}

template <class Group>
WARPREEL_DEVICE coalesced_group binary_partition(const details::lanes<Group> &parent, bool side) {
    unsigned chosen = __ballot_sync(parent.extent, side) & parent.extent;
    bool is_split = chosen && chosen != parent.extent;
    return coalesced_group(side ? chosen : parent.extent & ~chosen, is_split && side, 1 + is_split);
}

} // namespace cooperative_groups

#endif
