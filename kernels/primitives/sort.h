// The primitives that rearrange values. Each scans to find where values go, then scatters them.
#ifndef WARPREEL_KERNELS_PRIMITIVES_SORT_H
#define WARPREEL_KERNELS_PRIMITIVES_SORT_H

#include "scan.h"

namespace primitives {

template <class Test> struct OneIf {
    Test test;
    template <class T> __device__ int operator()(T value) const {
        return test(value) ? 1 : 0;
    }
};

struct PlaceIfKept {
    __device__ int operator()(int kept, int kept_so_far) const {
        return kept ? kept_so_far - 1 : -1;
    }
};

// Copies the values that pass the test, in order, and gives their number. `out` is not `in`.
//     3 1 7 0 4, over 2  ->  3 7 4
template <class T, class Test> int filter(const T *in, T *out, int count, Test test) {
    if (count == 0)
        return 0;
    Array<int> kept(count), places(count);
    map(in, kept.device(), count, OneIf<Test>{test});
    inclusive_scan(kept.device(), places.device(), count, Plus());
    int total = read_value(places.device() + count - 1);
    map(kept.device(), places.device(), places.device(), count, PlaceIfKept());
    scatter(in, places.device(), out, count);
    return total;
}

// With the sign bit flipped, negative keys come first.
struct BitIsZero {
    int bit;
    __device__ int operator()(int key) const {
        return ~((key ^ 0x80000000U) >> bit) & 1;
    }
};

// Zeros go to the front and ones behind them, each in their old order.
template <class T>
__global__ void split(const int *keys, const T *values, const int *zeros_so_far, BitIsZero is_zero,
                      int *keys_out, T *values_out, int count) {
    int i = thread_index();
    if (i >= count)
        return;
    int place =
        is_zero(keys[i]) ? zeros_so_far[i] - 1 : zeros_so_far[count - 1] + i - zeros_so_far[i];
    keys_out[place] = keys[i];
    if (values)
        values_out[place] = values[i];
}

template <class T> void copy_values(const T *in, T *out, int count) {
    CHECK(cudaMemcpy(out, in, count * sizeof(T), cudaMemcpyDeviceToDevice));
}

// How many bits the keys from 0 to limit - 1 need.
inline int bits_below(int limit) {
    int bits = 0;
    while (bits < 31 && 1 << bits < limit)
        bits++;
    return bits;
}

// Sorts both arrays in place, by the lowest `bits` bits of the keys. Equal keys keep their order.
// `values` may be null. It takes a pass for each bit, so ask for no more than the keys have.
//     keys 2 0 2 1, values a b c d  ->  0 1 2 2, b d a c
template <class T> void sort_by_key(int *keys, T *values, int count, int bits = 32) {
    Array<int> zeros(count), moved_keys(count);
    Array<T> moved_values(values ? count : 0);
    for (int bit = 0; bit < bits && count > 1; bit++) {
        map(keys, zeros.device(), count, BitIsZero{bit});
        inclusive_scan(zeros.device(), zeros.device(), count, Plus());
        for_each(count, split<T>, keys, values, zeros.device(), BitIsZero{bit}, moved_keys.device(),
                 moved_values.device());
        copy_values(moved_keys.device(), keys, count);
        if (values)
            copy_values(moved_values.device(), values, count);
    }
}

static __global__ void find_starts_and_ends(const int *keys, int *starts, int *ends, int count) {
    int i = thread_index();
    if (i >= count)
        return;
    int key = keys[i];
    if (i == 0 || keys[i - 1] != key)
        starts[key] = i;
    if (i == count - 1 || keys[i + 1] != key)
        ends[key] = i + 1;
}

// Sorts by key, where keys run from 0 to groups - 1. Key k's values then lie from starts[k] up to
// ends[k]; both are 0 if it has none. `values` may be null.
//     keys 2 0 2, values a b c  ->  values b a c, starts 0 0 1, ends 1 0 3
template <class T>
void group_by(int *keys, T *values, int count, int *starts, int *ends, int groups) {
    sort_by_key(keys, values, count, bits_below(groups));
    fill_zeros(starts, groups);
    fill_zeros(ends, groups);
    for_each(count, find_starts_and_ends, keys, starts, ends);
}

} // namespace primitives

#endif
