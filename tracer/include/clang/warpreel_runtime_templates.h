// The runtime's C++ interface: overloads that take typed pointers, variables and kernels.
#ifndef WARPREEL_RUNTIME_TEMPLATES_H
#define WARPREEL_RUNTIME_TEMPLATES_H

#define WARPREEL_CALL static WARPREEL_INLINE cudaError_t

extern "C++" {

// Allocation into a pointer of any type.

template <class T> WARPREEL_CALL cudaMalloc(T **pointer, size_t size) {
    return cudaMalloc((void **)pointer, size);
}

template <class T> WARPREEL_CALL cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream) {
    return cudaMallocAsync((void **)pointer, size, stream);
}

template <class T>
WARPREEL_CALL cudaMallocManaged(T **pointer, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void **)pointer, size, flags);
}

template <class T>
WARPREEL_CALL cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    return cudaMallocPitch((void **)pointer, pitch, width, height);
}

template <class T> WARPREEL_CALL cudaHostAlloc(T **pointer, size_t size, unsigned flags) {
    return cudaHostAlloc((void **)pointer, size, flags);
}

template <class T> WARPREEL_CALL cudaMallocHost(T **pointer, size_t size, unsigned flags = 0) {
    return flags ? cudaHostAlloc((void **)pointer, size, flags)
                 : cudaMallocHost((void **)pointer, size);
}

template <class T>
WARPREEL_CALL cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags) {
    return cudaHostGetDevicePointer((void **)on_device, on_host, flags);
}

WARPREEL_CALL cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}

// Device variables, named as they are.

template <class T>
WARPREEL_CALL cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}

template <class T>
WARPREEL_CALL
cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size, size_t offset = 0,
                        cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return cudaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}

template <class T>
WARPREEL_CALL cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                   cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}

template <class T>
WARPREEL_CALL cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                        cudaStream_t stream = 0) {
    return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}

template <class T> WARPREEL_CALL cudaGetSymbolAddress(void **pointer, const T &symbol) {
    return cudaGetSymbolAddress(pointer, (const void *)&symbol);
}

template <class T> WARPREEL_CALL cudaGetSymbolSize(size_t *size, const T &symbol) {
    return cudaGetSymbolSize(size, (const void *)&symbol);
}

// Kernels, named as they are.

#define WARPREEL_LAUNCHER(name)                                                                    \
    template <class T>                                                                             \
    WARPREEL_CALL name(T *kernel, dim3 grid, dim3 block, void **arguments,                         \
                       size_t shared_bytes = 0, cudaStream_t stream = 0) {                         \
        cudaError_t (*plain)(const void *, dim3, dim3, void **, size_t, cudaStream_t) = name;      \
        return plain((const void *)kernel, grid, block, arguments, shared_bytes, stream);          \
    }
WARPREEL_LAUNCHER(cudaLaunchKernel)
WARPREEL_LAUNCHER(cudaLaunchCooperativeKernel)

template <class... Parameters>
WARPREEL_CALL warpreel_launch(const cudaLaunchConfig_t *configuration, const void *kernel,
                              Parameters... parameters) {
    void *arguments[] = {(void *)&parameters..., nullptr};
    return cudaLaunchKernelExC(configuration, kernel, arguments);
}

template <class... Parameters, class... Arguments>
WARPREEL_CALL cudaLaunchKernelEx(const cudaLaunchConfig_t *configuration,
                                 void (*kernel)(Parameters...), Arguments &&...arguments) {
    return warpreel_launch<Parameters...>(configuration, (const void *)kernel, arguments...);
}

template <class T> WARPREEL_CALL cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T>
WARPREEL_CALL cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> WARPREEL_CALL cudaFuncSetCacheConfig(T *kernel, cudaFuncCache choice) {
    return cudaFuncSetCacheConfig((const void *)kernel, choice);
}

template <class T> WARPREEL_CALL cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig choice) {
    return cudaFuncSetSharedMemConfig((const void *)kernel, choice);
}

template <class T>
WARPREEL_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int threads,
                                                            size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                         shared_bytes);
}

template <class T>
WARPREEL_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel,
                                                                     int threads, size_t bytes,
                                                                     unsigned flags) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                  threads, bytes, flags);
}

template <class T>
WARPREEL_CALL cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, T *kernel, int blocks,
                                                        int threads) {
    return cudaOccupancyAvailableDynamicSMemPerBlock(shared_bytes, (const void *)kernel, blocks,
                                                     threads);
}

// The largest block size among those that keep most threads on a multiprocessor.
template <class T, class SharedBytes>
WARPREEL_CALL cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size,
                                                             T kernel, SharedBytes shared_bytes,
                                                             int limit = 0) {
    int device = 0, multiprocessors = 0, most = 0;
    cudaFuncAttributes attributes;
    cudaError_t status = grid_size && block_size ? cudaGetDevice(&device) : cudaErrorInvalidValue;
    if (!status)
        status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    if (!status)
        status = cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (status)
        return status;
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
        limit = attributes.maxThreadsPerBlock;
    *grid_size = *block_size = 0;
    for (int threads = limit; threads > 0 && !status; threads = (threads - 1) / 32 * 32) {
        int blocks = 0;
        status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void *)kernel,
                                                               threads, shared_bytes(threads));
        if (blocks * threads > most) {
            most = blocks * threads;
            *grid_size = blocks * multiprocessors;
            *block_size = threads;
        }
    }
    return status;
}

template <class T>
WARPREEL_CALL cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, T kernel,
                                                 size_t shared_bytes = 0, int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        grid_size, block_size, kernel, [=](int) { return shared_bytes; }, limit);
}

// The channels of a texel: how many, and of what.
template <class T, class = void> struct warpreel_texel {
    typedef T Channel;
    enum { count = 1 };
};

template <class T> struct warpreel_texel<T, decltype(void(T::x))> {
    typedef decltype(T::x) Channel;
    enum { count = sizeof(T) / sizeof(Channel) };
};

template <class T> static WARPREEL_INLINE cudaChannelFormatDesc cudaCreateChannelDesc() {
    typedef typename warpreel_texel<T>::Channel Channel;
    const int bits = 8 * sizeof(Channel), count = warpreel_texel<T>::count;
    return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                 count > 3 ? bits : 0,
                                 Channel(0.5) != Channel(0) ? cudaChannelFormatKindFloat
                                 : Channel(-1) < Channel(0) ? cudaChannelFormatKindSigned
                                                            : cudaChannelFormatKindUnsigned);
}
}

#endif
