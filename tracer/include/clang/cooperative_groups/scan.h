// Scans over a tile or a coalesced group, and the operators that go with them.
#ifndef WARPREEL_GROUP_SCAN_H
#define WARPREEL_GROUP_SCAN_H

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {

// Tells the grader that a kernel uses one of these.
#ifdef WARPREEL_GRADING
#define WARPREEL_ALGORITHM() asm volatile("// warpreel:algorithm")
#else
#define WARPREEL_ALGORITHM()
#endif

#define WARPREEL_OPERATOR(name, result)                                                            \
    template <class T> struct name {                                                               \
        WARPREEL_METHOD T operator()(T x, T y) const {                                             \
            return result;                                                                         \
        }                                                                                          \
    };
WARPREEL_OPERATOR(plus, x + y)
WARPREEL_OPERATOR(less, y < x ? y : x)
WARPREEL_OPERATOR(greater, x < y ? y : x)
WARPREEL_OPERATOR(bit_and, x &y)
WARPREEL_OPERATOR(bit_or, x | y)
WARPREEL_OPERATOR(bit_xor, x ^ y)

template <class Group, class T, class Operator = plus<T>>
WARPREEL_DEVICE T inclusive_scan(const details::lanes<Group> &lanes, T value,
                                 Operator combine = Operator()) {
    const Group &group = static_cast<const Group &>(lanes);
    WARPREEL_ALGORITHM();
    for (unsigned reach = 1; reach < __popc(group.extent); reach *= 2) {
        T earlier = group.shfl_up(value, reach);
        if (group.thread_rank() >= reach)
            value = combine(earlier, value);
    }
    return value;
}

template <class Group, class T, class Operator = plus<T>>
WARPREEL_DEVICE T exclusive_scan(const details::lanes<Group> &lanes, T value,
                                 Operator combine = Operator()) {
    const Group &group = static_cast<const Group &>(lanes);
    T earlier = group.shfl_up(inclusive_scan(lanes, value, combine), 1);
    return group.thread_rank() ? earlier : T{};
}

namespace details {

// Scans each warp, and returns `value` combined with the warps before it. `before` gets those
// warps' total, and stays as it was in the first warp.
template <unsigned Size, class T, class Operator>
WARPREEL_DEVICE T scan_warps(const tile<Size, false> &group, T value, Operator combine, T &before) {
    T *totals = group.template cells<T>();
    unsigned warp = group.thread_rank() / 32;
    value = inclusive_scan(tiled_partition<32>(thread_block()), value, combine);
    if (lane() == 31)
        totals[warp] = value;
    group.sync();
    for (unsigned other = 0; other < warp; other++)
        before = other ? combine(before, totals[other]) : totals[0];
    group.sync();
    return warp ? combine(before, value) : value;
}

} // namespace details

template <unsigned Size, class T, class Operator = plus<T>>
WARPREEL_DEVICE T inclusive_scan(const details::tile<Size, false> &group, T value,
                                 Operator combine = Operator()) {
    T before = value;
    return details::scan_warps(group, value, combine, before);
}

template <unsigned Size, class T, class Operator = plus<T>>
WARPREEL_DEVICE T exclusive_scan(const details::tile<Size, false> &group, T value,
                                 Operator combine = Operator()) {
    T before{};
    T earlier = details::shuffle_up(~0U, details::scan_warps(group, value, combine, before), 1, 32);
    return details::lane() ? earlier : before;
}

} // namespace cooperative_groups
#endif

#endif
