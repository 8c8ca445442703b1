// An array with a copy on the host and a copy on the device, and the checking of CUDA calls.
#ifndef WARPREEL_KERNELS_ARRAY_H
#define WARPREEL_KERNELS_ARRAY_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

// Phase labels are for warpreel alone: plain nvcc builds these programs without them.
#if __has_include(<warpreel.h>)
#include <warpreel.h>
#else
#define warpreel_phase(label)
#endif

#define CHECK(call) check_status(call, #call, __FILE__, __LINE__)

inline void check_status(cudaError_t status, const char *call, const char *file, int line) {
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, cudaGetErrorString(status));
    exit(1);
}

const int WARP = 32;
const unsigned WHOLE_WARP = 0xffffffff;
const int THREADS = 256; // in a block, unless a program says otherwise

// Enough blocks for `count` things. Never 0, which CUDA refuses to launch.
inline int blocks_for(int count, int per_block = THREADS) {
    return count > 0 ? (count - 1) / per_block + 1 : 1;
}

// A small input gets a small block, in whole warps, so that its picture has no empty rows.
inline int threads_for(int count) {
    return count < THREADS ? blocks_for(count, WARP) * WARP : THREADS;
}

// The host's copy starts as zeros. The device's is made on first use, and starts undefined.
template <class T> class Array {
  public:
    const int count;
    T *const host;

    explicit Array(int size) : count(size), host((T *)calloc(size + 1, sizeof(T))) {
        if (!host)
            CHECK(cudaErrorMemoryAllocation);
    }
    Array(const Array &) = delete;
    ~Array() {
        free(host);
        cudaFree(on_device);
    }

    T &operator[](int index) const {
        return host[index];
    }
    size_t bytes() const {
        return count * sizeof(T);
    }
    T *device() {
        if (!on_device && count > 0)
            CHECK(cudaMalloc(&on_device, bytes()));
        return on_device;
    }
    // Copies from the host to the device, and gives the device's copy.
    T *upload() {
        if (count > 0)
            CHECK(cudaMemcpy(device(), host, bytes(), cudaMemcpyHostToDevice));
        return device();
    }
    // Waits for the kernels, then copies from the device to the host.
    void download() {
        CHECK(cudaGetLastError());
        if (count > 0)
            CHECK(cudaMemcpy(host, device(), bytes(), cudaMemcpyDeviceToHost));
    }

  private:
    T *on_device = nullptr;
};

#endif
