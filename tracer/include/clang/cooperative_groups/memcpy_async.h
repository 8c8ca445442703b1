// A copy shared among a group's threads. As on GPUs before Ampere, it is done by the time the
// call returns, and waiting is a barrier.
#ifndef WARPREEL_GROUP_MEMCPY_ASYNC_H
#define WARPREEL_GROUP_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {

template <class Group, class T>
WARPREEL_DEVICE void memcpy_async(const Group &group, T *to, size_t to_count, const T *from,
                                  size_t from_count) {
    for (size_t i = group.thread_rank(); i < min(to_count, from_count); i += group.size())
        to[i] = from[i];
}

template <class Group, class T>
WARPREEL_DEVICE void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
    size_t count = bytes / sizeof(T), whole = count * sizeof(T);
    memcpy_async(group, to, count, from, count);
    memcpy_async(group, (char *)to + whole, bytes - whole, (const char *)from + whole, bytes);
}

template <class Group>
WARPREEL_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
    memcpy_async(group, (char *)to, bytes, (const char *)from, bytes);
}

template <class Group> WARPREEL_DEVICE void wait(const Group &group) {
    group.sync();
}

template <unsigned Stages, class Group> WARPREEL_DEVICE void wait_prior(const Group &group) {
    group.sync();
}

} // namespace cooperative_groups
#endif

#endif
