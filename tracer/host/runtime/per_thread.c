// The names that calls have under --default-stream per-thread. In these, stream 0 and the calls
// that take no stream use the calling thread's own default stream.
#include "tracer/host/runtime/runtime.h"

_Thread_local bool warpreel_is_per_thread;

#define PER_THREAD(name, suffix, parameters, arguments)                                            \
    __typeof__(name) name##suffix;                                                                 \
    cudaError_t name##suffix parameters {                                                          \
        warpreel_is_per_thread = true;                                                             \
        cudaError_t error = name arguments;                                                        \
        warpreel_is_per_thread = false;                                                            \
        return error;                                                                              \
    }

PER_THREAD(cudaStreamGetFlags, _ptsz, (cudaStream_t stream, unsigned int *flags), (stream, flags))
PER_THREAD(cudaStreamGetPriority, _ptsz, (cudaStream_t stream, int *priority), (stream, priority))
PER_THREAD(cudaStreamGetDevice, _ptsz, (cudaStream_t stream, int *device), (stream, device))
PER_THREAD(cudaStreamGetId, _ptsz, (cudaStream_t stream, unsigned long long *id), (stream, id))
PER_THREAD(cudaStreamIsCapturing, _ptsz,
           (cudaStream_t stream, enum cudaStreamCaptureStatus *status), (stream, status))
PER_THREAD(cudaStreamSynchronize, _ptsz, (cudaStream_t stream), (stream))
PER_THREAD(cudaStreamQuery, _ptsz, (cudaStream_t stream), (stream))
PER_THREAD(cudaStreamWaitEvent, _ptsz, (cudaStream_t stream, cudaEvent_t event, unsigned int flags),
           (stream, event, flags))
PER_THREAD(cudaStreamAddCallback, _ptsz,
           (cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned int flags),
           (stream, callback, data, flags))
PER_THREAD(cudaLaunchHostFunc, _ptsz, (cudaStream_t stream, cudaHostFn_t function, void *data),
           (stream, function, data))
PER_THREAD(cudaEventRecord, _ptsz, (cudaEvent_t event, cudaStream_t stream), (event, stream))
PER_THREAD(cudaEventRecordWithFlags, _ptsz,
           (cudaEvent_t event, cudaStream_t stream, unsigned int flags), (event, stream, flags))
PER_THREAD(cudaMemcpy, _ptds, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind),
           (to, from, size, kind))
PER_THREAD(cudaMemcpyAsync, _ptsz,
           (void *to, const void *from, size_t size, enum cudaMemcpyKind kind, cudaStream_t stream),
           (to, from, size, kind, stream))
PER_THREAD(cudaMemcpy2D, _ptds,
           (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
            size_t height, enum cudaMemcpyKind kind),
           (to, to_pitch, from, from_pitch, width, height, kind))
PER_THREAD(cudaMemcpy2DAsync, _ptsz,
           (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
            size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
           (to, to_pitch, from, from_pitch, width, height, kind, stream))
PER_THREAD(cudaMemcpy3D, _ptds, (const struct cudaMemcpy3DParms *copy), (copy))
PER_THREAD(cudaMemcpy3DAsync, _ptsz, (const struct cudaMemcpy3DParms *copy, cudaStream_t stream),
           (copy, stream))
PER_THREAD(cudaMemcpyToSymbol, _ptds,
           (const void *symbol, const void *from, size_t size, size_t offset,
            enum cudaMemcpyKind kind),
           (symbol, from, size, offset, kind))
PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz,
           (const void *symbol, const void *from, size_t size, size_t offset,
            enum cudaMemcpyKind kind, cudaStream_t stream),
           (symbol, from, size, offset, kind, stream))
PER_THREAD(cudaMemcpyFromSymbol, _ptds,
           (void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind),
           (to, symbol, size, offset, kind))
PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz,
           (void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind,
            cudaStream_t stream),
           (to, symbol, size, offset, kind, stream))
PER_THREAD(cudaMemcpyToArray, _ptds,
           (cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
            enum cudaMemcpyKind kind),
           (to, x, y, from, size, kind))
PER_THREAD(cudaMemcpyToArrayAsync, _ptsz,
           (cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
            enum cudaMemcpyKind kind, cudaStream_t stream),
           (to, x, y, from, size, kind, stream))
PER_THREAD(cudaMemcpyFromArray, _ptds,
           (void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
            enum cudaMemcpyKind kind),
           (to, from, x, y, size, kind))
PER_THREAD(cudaMemcpyFromArrayAsync, _ptsz,
           (void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
            enum cudaMemcpyKind kind, cudaStream_t stream),
           (to, from, x, y, size, kind, stream))
PER_THREAD(cudaMemcpy2DArrayToArray, _ptds,
           (cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
            size_t from_y, size_t width, size_t height, enum cudaMemcpyKind kind),
           (to, to_x, to_y, from, from_x, from_y, width, height, kind))
PER_THREAD(cudaMemcpy2DToArray, _ptds,
           (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
            size_t height, enum cudaMemcpyKind kind),
           (to, x, y, from, pitch, width, height, kind))
PER_THREAD(cudaMemcpy2DToArrayAsync, _ptsz,
           (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
            size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
           (to, x, y, from, pitch, width, height, kind, stream))
PER_THREAD(cudaMemcpy2DFromArray, _ptds,
           (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
            size_t height, enum cudaMemcpyKind kind),
           (to, pitch, from, x, y, width, height, kind))
PER_THREAD(cudaMemcpy2DFromArrayAsync, _ptsz,
           (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
            size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
           (to, pitch, from, x, y, width, height, kind, stream))
PER_THREAD(cudaMemset, _ptds, (void *to, int byte, size_t size), (to, byte, size))
PER_THREAD(cudaMemsetAsync, _ptsz, (void *to, int byte, size_t size, cudaStream_t stream),
           (to, byte, size, stream))
PER_THREAD(cudaMemset2D, _ptds, (void *to, size_t pitch, int byte, size_t width, size_t height),
           (to, pitch, byte, width, height))
PER_THREAD(cudaMemset2DAsync, _ptsz,
           (void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream),
           (to, pitch, byte, width, height, stream))
PER_THREAD(cudaMemset3D, _ptds, (struct cudaPitchedPtr to, int byte, struct cudaExtent extent),
           (to, byte, extent))
PER_THREAD(cudaMemset3DAsync, _ptsz,
           (struct cudaPitchedPtr to, int byte, struct cudaExtent extent, cudaStream_t stream),
           (to, byte, extent, stream))
PER_THREAD(cudaLaunchCooperativeKernel, _ptsz,
           (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
            cudaStream_t stream),
           (kernel, grid, block, arguments, shared_bytes, stream))
PER_THREAD(cudaLaunchKernelExC, _ptsz,
           (const cudaLaunchConfig_t *configuration, const void *kernel, void **arguments),
           (configuration, kernel, arguments))
PER_THREAD(cudaMallocAsync, _ptsz, (void **pointer, size_t size, cudaStream_t stream),
           (pointer, size, stream))
PER_THREAD(cudaFreeAsync, _ptsz, (void *pointer, cudaStream_t stream), (pointer, stream))
PER_THREAD(cudaMemPrefetchAsync, _ptsz,
           (const void *pointer, size_t size, struct cudaMemLocation location, unsigned int flags,
            cudaStream_t stream),
           (pointer, size, location, flags, stream))
PER_THREAD(cudaStreamAttachMemAsync, _ptsz,
           (cudaStream_t stream, void *pointer, size_t size, unsigned int flags),
           (stream, pointer, size, flags))
PER_THREAD(cudaLaunchKernel, _ptsz,
           (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
            cudaStream_t stream),
           (kernel, grid, block, arguments, shared_bytes, stream))

ALIAS(__cudaLaunchKernel_ptsz, cudaLaunchKernel_ptsz);

// clang launches through cudaLaunchKernel whatever the setting, so the stream is chosen here.
__typeof__(__cudaPushCallConfiguration) __cudaPushCallConfiguration_ptsz;
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes,
                                          cudaStream_t stream) {
    return __cudaPushCallConfiguration(grid, block, shared_bytes,
                                       stream ? stream : cudaStreamPerThread);
}
