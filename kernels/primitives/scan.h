// The primitives that combine values: fold and the scans. Operands always stay in their order.
#ifndef WARPREEL_KERNELS_PRIMITIVES_SCAN_H
#define WARPREEL_KERNELS_PRIMITIVES_SCAN_H

#include "map.h"

namespace primitives {

template <class T, class Operator>
__global__ void fold_tiles(const T *in, T *totals, Operator combine, int count) {
    __shared__ T tree[THREADS];
    int t = threadIdx.x;
    int length = min(count - (int)(blockIdx.x * blockDim.x), (int)blockDim.x);
    if (t < length)
        tree[t] = in[thread_index()];
    __syncthreads();

    // Each subtree takes in the one to its right.
    for (int gap = 1; gap < length; gap *= 2) {
        int left = 2 * gap * t;
        if (left + gap < length)
            tree[left] = combine(tree[left], tree[left + gap]);
        __syncthreads();
    }
    if (t == 0)
        totals[blockIdx.x] = tree[0];
}

// Combines all the values into one, and gives it to the host. With no values, that is `identity`.
//     3 1 7 0  ->  11
template <class T, class Operator> T fold(const T *in, int count, T identity, Operator combine) {
    if (count <= 1)
        return count == 1 ? read_value(in) : identity;
    Array<T> totals(blocks_for(count));
    for_each(count, fold_tiles<T, Operator>, in, totals.device(), combine);
    return fold(totals.device(), totals.count, identity, combine);
}

template <class T, class Operator>
__global__ void scan_tiles(const T *in, T *out, T *totals, Operator combine, int count) {
    __shared__ T tile[THREADS];
    int t = threadIdx.x;
    int length = min(count - (int)(blockIdx.x * blockDim.x), (int)blockDim.x);
    if (t < length)
        tile[t] = in[thread_index()];
    __syncthreads();

    // Hillis and Steele's scan in one buffer: all read, then all write.
    for (int gap = 1; gap < length; gap *= 2) {
        bool active = t >= gap && t < length;
        T value;
        if (active)
            value = combine(tile[t - gap], tile[t]);
        __syncthreads();
        if (active)
            tile[t] = value;
        __syncthreads();
    }
    if (t < length)
        out[thread_index()] = tile[t];
    if (t == length - 1 && gridDim.x > 1)
        totals[blockIdx.x] = tile[t];
}

template <class T, class Operator>
__global__ void join_tiles(const T *totals, T *out, Operator combine, int count) {
    int i = thread_index();
    if (blockIdx.x > 0 && i < count)
        out[i] = combine(totals[blockIdx.x - 1], out[i]);
}

// out[i] combines in[0] to in[i]. `out` may be `in`.
//     3 1 7 0  ->  3 4 11 11
template <class T, class Operator>
void inclusive_scan(const T *in, T *out, int count, Operator combine) {
    Array<T> totals(blocks_for(count));
    for_each(count, scan_tiles<T, Operator>, in, out, totals.device(), combine);
    if (totals.count == 1)
        return;
    inclusive_scan(totals.device(), totals.device(), totals.count, combine);
    for_each(count, join_tiles<T, Operator>, totals.device(), out, combine);
}

template <class T> __global__ void shift_right(const T *in, T *out, T identity, int count) {
    int i = thread_index();
    if (i < count)
        out[i] = i > 0 ? in[i - 1] : identity;
}

// out[i] combines in[0] to in[i - 1], and out[0] is `identity`. `out` may be `in`.
//     3 1 7 0  ->  0 3 4 11
template <class T, class Operator>
void exclusive_scan(const T *in, T *out, int count, T identity, Operator combine) {
    Array<T> inclusive(count);
    inclusive_scan(in, inclusive.device(), count, combine);
    for_each(count, shift_right<T>, inclusive.device(), out, identity);
}

// A segmented scan is a plain scan of these. `head` says that a segment starts within the stretch
// that `value` stands for, so that nothing from further left may be added to it.
template <class T> struct Flagged {
    T value;
    int head;
};

template <class Operator> struct WithinSegment {
    Operator combine;
    template <class T> __device__ Flagged<T> operator()(Flagged<T> left, Flagged<T> right) const {
        return right.head ? right : Flagged<T>{combine(left.value, right.value), left.head};
    }
};

struct AddFlag {
    template <class T> __device__ Flagged<T> operator()(T value, int head) const {
        return {value, head};
    }
};

struct DropFlag {
    template <class T> __device__ T operator()(Flagged<T> flagged) const {
        return flagged.value;
    }
};

// An inclusive scan that starts afresh wherever heads[i] is not 0. `out` may be `in`.
//     3 1 7 0 4, heads 1 0 1 0 0  ->  3 4 7 7 11
template <class T, class Operator>
void segmented_scan(const T *in, const int *heads, T *out, int count, Operator combine) {
    Array<Flagged<T>> flagged(count);
    map(in, heads, flagged.device(), count, AddFlag());
    inclusive_scan(flagged.device(), flagged.device(), count, WithinSegment<Operator>{combine});
    map(flagged.device(), out, count, DropFlag());
}

static __global__ void flag_starts(const int *starts, const int *ends, int *heads, int segments) {
    int segment = thread_index();
    if (segment < segments && starts[segment] < ends[segment])
        heads[starts[segment]] = 1;
}

// Head flags for `count` values, where segment s runs from starts[s] up to ends[s].
//     starts 0 2 2, ends 2 2 5  ->  1 0 1 0 0
inline void mark_heads(const int *starts, const int *ends, int segments, int *heads, int count) {
    fill_zeros(heads, count);
    for_each(segments, flag_starts, starts, ends, heads);
}

template <class T>
__global__ void take_last(const T *in, const int *starts, const int *ends, T *out, T identity,
                          int segments) {
    int segment = thread_index();
    if (segment < segments)
        out[segment] = starts[segment] < ends[segment] ? in[ends[segment] - 1] : identity;
}

// Each segment's last value, or `identity` for an empty one: after a segmented scan, its total.
//     3 4 7 7 11, starts 0 2 2, ends 2 2 5  ->  4 0 11
template <class T>
void last_of_each(const T *in, const int *starts, const int *ends, T *out, int segments,
                  T identity) {
    for_each(segments, take_last<T>, in, starts, ends, out, identity);
}

} // namespace primitives

#endif
