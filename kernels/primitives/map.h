// The primitives in which each thread works alone: map, gather and scatter.
#ifndef WARPREEL_KERNELS_PRIMITIVES_MAP_H
#define WARPREEL_KERNELS_PRIMITIVES_MAP_H

#include "array.h"

namespace primitives {

struct Plus {
    template <class T> __device__ T operator()(T a, T b) const {
        return a + b;
    }
};

struct Times {
    template <class T> __device__ T operator()(T a, T b) const {
        return a * b;
    }
};

__device__ inline int thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// Launches a kernel with a thread for each of `count` things. Its last parameter is that count.
template <class Kernel, class... Arguments>
void for_each(int count, Kernel kernel, Arguments... arguments) {
    if (count > 0)
        kernel<<<blocks_for(count), threads_for(count)>>>(arguments..., count);
    CHECK(cudaGetLastError());
}

template <class T> T read_value(const T *on_device) {
    T value;
    CHECK(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

template <class T> void fill_zeros(T *out, int count) {
    if (count > 0)
        CHECK(cudaMemset(out, 0, count * sizeof(T)));
}

template <class In, class Out, class Function>
__global__ void map_one(const In *in, Out *out, Function function, int count) {
    int i = thread_index();
    if (i < count)
        out[i] = function(in[i]);
}

// out[i] = function(in[i]). `out` may be `in`.
template <class In, class Out, class Function>
void map(const In *in, Out *out, int count, Function function) {
    for_each(count, map_one<In, Out, Function>, in, out, function);
}

template <class A, class B, class Out, class Function>
__global__ void map_two(const A *a, const B *b, Out *out, Function function, int count) {
    int i = thread_index();
    if (i < count)
        out[i] = function(a[i], b[i]);
}

// out[i] = function(a[i], b[i]). `out` may be either input.
template <class A, class B, class Out, class Function>
void map(const A *a, const B *b, Out *out, int count, Function function) {
    for_each(count, map_two<A, B, Out, Function>, a, b, out, function);
}

template <class T>
__global__ void gather_values(const T *in, const int *indices, T *out, int count) {
    int i = thread_index();
    if (i < count)
        out[i] = in[indices[i]];
}

// out[i] = in[indices[i]], for `count` indices.
template <class T> void gather(const T *in, const int *indices, T *out, int count) {
    for_each(count, gather_values<T>, in, indices, out);
}

template <class T>
__global__ void scatter_values(const T *in, const int *indices, T *out, int count) {
    int i = thread_index();
    if (i < count && indices[i] >= 0)
        out[indices[i]] = in[i];
}

// out[indices[i]] = in[i], for `count` indices that all differ. A negative one drops its value.
template <class T> void scatter(const T *in, const int *indices, T *out, int count) {
    for_each(count, scatter_values<T>, in, indices, out);
}

} // namespace primitives

#endif
