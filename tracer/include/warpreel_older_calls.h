// Calls from older books that CUDA 13 removed, for both compilers. It follows the runtime's own
// declarations. tracer/host/compile/spellings.c tells the user what they are called today.
#ifndef WARPREEL_OLDER_CALLS_H
#define WARPREEL_OLDER_CALLS_H
#pragma GCC system_header

#if CUDART_VERSION >= 13000
#ifdef __cplusplus
extern "C" {
#endif
#ifndef WARPREEL_CUDA_API_H
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSetLimit(enum cudaLimit, size_t);
cudaError_t cudaThreadGetLimit(size_t *, enum cudaLimit);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache);
cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *);
#endif
#ifdef __cplusplus
}

extern "C++" {
static inline cudaMemLocation warpreel_location(int device) {
    cudaMemLocation location;
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

// These two stay out of line so that their symbols show which form a program called.
__attribute__((noinline)) inline cudaError_t
cudaMemPrefetchAsync(const void *pointer, size_t size, int device, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(pointer, size, warpreel_location(device), 0, stream);
}

__attribute__((noinline)) inline cudaError_t cudaMemAdvise(const void *pointer, size_t size,
                                                           cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(pointer, size, advice, warpreel_location(device));
}
}
#endif
#endif

#endif
