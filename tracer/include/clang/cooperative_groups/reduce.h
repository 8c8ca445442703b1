// Reductions over a tile or a coalesced group. Every member gets the result.
#ifndef WARPREEL_GROUP_REDUCE_H
#define WARPREEL_GROUP_REDUCE_H

#include "scan.h"

#ifdef __CUDA__
namespace cooperative_groups {

template <unsigned Size, class T, class Operator>
WARPREEL_DEVICE T reduce(const details::tile<Size, true> &group, T value, Operator combine) {
    WARPREEL_ALGORITHM();
    for (unsigned bit = Size / 2; bit; bit /= 2)
        value = combine(value, group.shfl_xor(value, bit));
    return value;
}

template <unsigned Size, class T, class Operator>
WARPREEL_DEVICE T reduce(const details::tile<Size, false> &group, T value, Operator combine) {
    T *totals = group.template cells<T>();
    value = reduce(tiled_partition<32>(thread_block()), value, combine);
    if (details::lane() == 0)
        totals[group.thread_rank() / 32] = value;
    group.sync();
    value = totals[0];
    for (unsigned warp = 1; warp < Size / 32; warp++)
        value = combine(value, totals[warp]);
    group.sync();
    return value;
}

template <class T, class Operator>
WARPREEL_DEVICE T reduce(const coalesced_group &group, T value, Operator combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups
#endif

#endif
