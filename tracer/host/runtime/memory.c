// The runtime's calls that allocate memory, arrays and textures, or ask about them.
#include "tracer/host/runtime/runtime.h"

cudaError_t cudaMalloc(void **pointer, size_t size) {
    return FORWARD(allocate, .result = TO_WIRE(pointer), .size = size,
                   .type = cudaMemoryTypeDevice);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
    return FORWARD(allocate, .result = TO_WIRE(pointer), .size = size, .type = cudaMemoryTypeDevice,
                   .is_async = true, .stream = TO_WIRE(stream));
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    return FORWARD(allocate_pitched, .result = TO_WIRE(pointer), .pitch_result = TO_WIRE(pitch),
                   .width = width, .height = height, .depth = 1);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent) {
    if (!pointer)
        return warpreel_fail(cudaErrorInvalidValue);
    *pointer = make_cudaPitchedPtr(NULL, 0, extent.width, extent.height);
    return FORWARD(allocate_pitched, .result = TO_WIRE(&pointer->ptr),
                   .pitch_result = TO_WIRE(&pointer->pitch), .width = extent.width,
                   .height = extent.height, .depth = extent.depth);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned int flags) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return warpreel_fail(cudaErrorInvalidValue);
    return FORWARD(allocate, .result = TO_WIRE(pointer), .size = size,
                   .type = cudaMemoryTypeManaged);
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
    return FORWARD(allocate, .result = TO_WIRE(pointer), .size = size, .type = cudaMemoryTypeHost);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned int flags) {
    if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
        return warpreel_fail(cudaErrorInvalidValue);
    return FORWARD(allocate, .result = TO_WIRE(pointer), .size = size, .type = cudaMemoryTypeHost);
}

cudaError_t cudaFree(void *pointer) {
    return FORWARD(deallocate, .pointer = TO_WIRE(pointer), .type = cudaMemoryTypeDevice);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    return FORWARD(deallocate, .pointer = TO_WIRE(pointer), .type = cudaMemoryTypeDevice,
                   .is_async = true, .stream = TO_WIRE(stream));
}

cudaError_t cudaFreeHost(void *pointer) {
    return FORWARD(deallocate, .pointer = TO_WIRE(pointer), .type = cudaMemoryTypeHost);
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned int flags) {
    return FORWARD(host_register, .pointer = TO_WIRE(pointer), .size = size, .flags = flags);
}

cudaError_t cudaHostUnregister(void *pointer) {
    return FORWARD(host_unregister, .pointer = TO_WIRE(pointer));
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned int flags) {
    if (flags != 0)
        return warpreel_fail(cudaErrorInvalidValue);
    return FORWARD(device_pointer, .result = TO_WIRE(on_device), .pointer = TO_WIRE(on_host));
}

// All devices share one pool, which caches nothing: tuning it has no effect.
static char default_pool;

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    if (!pool)
        return warpreel_fail(cudaErrorInvalidValue);
    *pool = (cudaMemPool_t)&default_pool;
    return FORWARD(check_device, .device = device);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept) {
    (void)kept;
    return pool == (cudaMemPool_t)&default_pool ? cudaSuccess
                                                : warpreel_fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                    void *value) {
    return attribute && value ? cudaMemPoolTrimTo(pool, 0) : warpreel_fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemGetInfo(size_t *unused, size_t *total) {
    return FORWARD(memory_info, .free_result = TO_WIRE(unused), .total_result = TO_WIRE(total));
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    return FORWARD(pointer_attributes, .result = TO_WIRE(attributes), .pointer = TO_WIRE(pointer));
}

// Managed memory never moves here, so hints are only checked. Before CUDA 13 the call took a device
// number in place of the location and flags, so `stream` is not valid there.
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, struct cudaMemLocation location,
                                 unsigned int flags, cudaStream_t stream) {
    (void)flags;
    if (warpreel_toolkit >= 13 && location.type == cudaMemLocationTypeDevice &&
        FORWARD(check_device, .device = location.id) != cudaSuccess)
        return cudaErrorInvalidDevice;
    return FORWARD(memory_hint, .pointer = TO_WIRE(pointer), .size = size,
                   .is_in_stream = warpreel_toolkit >= 13,
                   .stream = warpreel_toolkit < 13 ? 0 : TO_WIRE(stream));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
    (void)location;
    if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
        return warpreel_fail(cudaErrorInvalidValue);
    return FORWARD(memory_hint, .pointer = TO_WIRE(pointer), .size = size);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                     unsigned int flags) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle)
        return warpreel_fail(cudaErrorInvalidValue);
    return FORWARD(memory_hint, .pointer = TO_WIRE(pointer), .size = size, .is_in_stream = true,
                   .stream = TO_WIRE(stream));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    size_t size = 0;
    return FORWARD(find_symbol, .address_result = TO_WIRE(pointer), .size_result = TO_WIRE(&size),
                   .symbol = TO_WIRE(symbol));
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    void *pointer = NULL;
    return FORWARD(find_symbol, .address_result = TO_WIRE(&pointer), .size_result = TO_WIRE(size),
                   .symbol = TO_WIRE(symbol));
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind) {
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                            size_t width, size_t height, unsigned int flags) {
    return FORWARD(array_create, .result = TO_WIRE(array), .format = TO_WIRE(format),
                   .width = width, .height = height, .depth = 0, .flags = flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned int flags) {
    return FORWARD(array_create, .result = TO_WIRE(array), .format = TO_WIRE(format),
                   .width = extent.width, .height = extent.height, .depth = extent.depth,
                   .flags = flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return FORWARD(array_free, .array = TO_WIRE(array));
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array) {
    return FORWARD(array_info, .array = TO_WIRE(array), .format_result = TO_WIRE(format));
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                             unsigned int *flags, cudaArray_t array) {
    return FORWARD(array_info, .array = TO_WIRE(array), .format_result = TO_WIRE(format),
                   .extent_result = TO_WIRE(extent), .flags_result = TO_WIRE(flags));
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view) {
    if (view)
        return warpreel_refuse(__func__, "a resource view");
    return FORWARD(texture_create, .result = TO_WIRE(texture), .resource = TO_WIRE(resource),
                   .sampling = TO_WIRE(sampling));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return FORWARD(texture_destroy, .texture = texture);
}

ALIAS(cudaDeviceGetMemPool, cudaDeviceGetDefaultMemPool);
ALIAS(cudaMemPrefetchAsync_v2, cudaMemPrefetchAsync);
ALIAS(cudaMemAdvise_v2, cudaMemAdvise);
ALIAS(cudaCreateTextureObject_v2, cudaCreateTextureObject);
