// The runtime's copies and memsets. Each is sent as one box of bytes.
#include "tracer/host/runtime/runtime.h"

#include <errno.h>
#include <sys/mman.h>

static WireEndpoint pointer(const void *start, size_t pitch) {
    return (WireEndpoint){.kind = ENDPOINT_POINTER, .handle = TO_WIRE(start), .pitch = pitch};
}

static WireEndpoint variable(const void *symbol, size_t offset) {
    return (WireEndpoint){.kind = ENDPOINT_SYMBOL, .handle = TO_WIRE(symbol), .x = offset};
}

static WireEndpoint array(cudaArray_const_t handle, size_t x, size_t y) {
    return (WireEndpoint){.kind = ENDPOINT_ARRAY, .handle = TO_WIRE(handle), .x = x, .y = y};
}

static WireEndpoint endpoint_3d(cudaArray_const_t handle, struct cudaPitchedPtr pitched,
                                struct cudaPos position) {
    WireEndpoint side = handle ? array(handle, 0, 0) : pointer(pitched.ptr, pitched.pitch);
    return (WireEndpoint){side.kind,  side.handle, position.x,   position.y,
                          position.z, side.pitch,  pitched.ysize};
}

static WireCopy copy_1d(WireEndpoint to, WireEndpoint from, size_t size, enum cudaMemcpyKind kind) {
    return (WireCopy){to, from, COPY_LINEAR, size, 1, 1, .direction = kind};
}

static WireCopy copy_2d(WireEndpoint to, WireEndpoint from, size_t width, size_t height,
                        enum cudaMemcpyKind kind) {
    return (WireCopy){to, from, COPY_BYTES, width, height, 1, .direction = kind};
}

static WireCopy copy_3d(const struct cudaMemcpy3DParms *copy) {
    return (WireCopy){endpoint_3d(copy->dstArray, copy->dstPtr, copy->dstPos),
                      endpoint_3d(copy->srcArray, copy->srcPtr, copy->srcPos),
                      COPY_TEXELS,
                      copy->extent.width,
                      copy->extent.height,
                      copy->extent.depth,
                      .direction = copy->kind};
}

static WireCopy in_stream(WireCopy copy, cudaStream_t stream) {
    copy.stream = TO_WIRE(stream);
    copy.is_async = true;
    return copy;
}

// A host array that receives a result is often fresh, and faulting it in a small page at a time
// takes longer than the copy. The advice does no harm where the pointer or the size is wrong.
static void ask_for_huge_pages(uint64_t address, uint64_t size) {
    enum { HUGE_PAGE_BYTES = 2 << 20 };
    uint64_t skipped = -address % HUGE_PAGE_BYTES;
    int saved_errno = errno;
    if (size >= skipped + HUGE_PAGE_BYTES)
        madvise((void *)(uintptr_t)(address + skipped),
                (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    errno = saved_errno;
}

static cudaError_t send_copy(const char *name, WireCopy copy) {
    if (copy.layout == COPY_LINEAR && copy.direction == cudaMemcpyDeviceToHost)
        ask_for_huge_pages(copy.to.handle, copy.width);
    return warpreel_call(name, &(WireRequest){.kind = REQUEST_copy, .copy = copy});
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    return send_copy(__func__, copy_1d(pointer(to, 0), pointer(from, 0), size, kind));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    WireCopy copy = copy_1d(pointer(to, 0), pointer(from, 0), size, kind);
    return send_copy(__func__, in_stream(copy, stream));
}

// An address tells which device it is on, so the numbers are only checked.
static cudaError_t send_peer_copy(const char *name, WireCopy copy, int to_device, int from_device) {
    const int devices[] = {to_device, from_device};
    for (int i = 0; i < 2; i++) {
        if (FORWARD_AS(name, check_device, .device = devices[i]) != cudaSuccess)
            return cudaErrorInvalidDevice;
    }
    return send_copy(name, copy);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t size) {
    WireCopy copy = copy_1d(pointer(to, 0), pointer(from, 0), size, cudaMemcpyDeviceToDevice);
    return send_peer_copy(__func__, copy, to_device, from_device);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream) {
    WireCopy copy = copy_1d(pointer(to, 0), pointer(from, 0), size, cudaMemcpyDeviceToDevice);
    return send_peer_copy(__func__, in_stream(copy, stream), to_device, from_device);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind) {
    return send_copy(
        __func__, copy_2d(pointer(to, to_pitch), pointer(from, from_pitch), width, height, kind));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    WireCopy copy = copy_2d(pointer(to, to_pitch), pointer(from, from_pitch), width, height, kind);
    return send_copy(__func__, in_stream(copy, stream));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy) {
    return copy ? send_copy(__func__, copy_3d(copy)) : warpreel_fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream) {
    return copy ? send_copy(__func__, in_stream(copy_3d(copy), stream))
                : warpreel_fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind) {
    return send_copy(__func__, copy_1d(variable(symbol, offset), pointer(from, 0), size, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    WireCopy copy = copy_1d(variable(symbol, offset), pointer(from, 0), size, kind);
    return send_copy(__func__, in_stream(copy, stream));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind kind) {
    return send_copy(__func__, copy_1d(pointer(to, 0), variable(symbol, offset), size, kind));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    WireCopy copy = copy_1d(pointer(to, 0), variable(symbol, offset), size, kind);
    return send_copy(__func__, in_stream(copy, stream));
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                              enum cudaMemcpyKind kind) {
    return send_copy(__func__, copy_1d(array(to, x, y), pointer(from, 0), size, kind));
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t size, enum cudaMemcpyKind kind, cudaStream_t stream) {
    WireCopy copy = copy_1d(array(to, x, y), pointer(from, 0), size, kind);
    return send_copy(__func__, in_stream(copy, stream));
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                enum cudaMemcpyKind kind) {
    return send_copy(__func__, copy_1d(pointer(to, 0), array(from, x, y), size, kind));
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t size, enum cudaMemcpyKind kind, cudaStream_t stream) {
    WireCopy copy = copy_1d(pointer(to, 0), array(from, x, y), size, kind);
    return send_copy(__func__, in_stream(copy, stream));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, enum cudaMemcpyKind kind) {
    return send_copy(
        __func__, copy_2d(array(to, to_x, to_y), array(from, from_x, from_y), width, height, kind));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind) {
    return send_copy(__func__, copy_2d(array(to, x, y), pointer(from, pitch), width, height, kind));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream) {
    WireCopy copy = copy_2d(array(to, x, y), pointer(from, pitch), width, height, kind);
    return send_copy(__func__, in_stream(copy, stream));
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, enum cudaMemcpyKind kind) {
    return send_copy(__func__, copy_2d(pointer(to, pitch), array(from, x, y), width, height, kind));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       enum cudaMemcpyKind kind, cudaStream_t stream) {
    WireCopy copy = copy_2d(pointer(to, pitch), array(from, x, y), width, height, kind);
    return send_copy(__func__, in_stream(copy, stream));
}

static WireMemset memset_2d(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return (WireMemset){.pointer = TO_WIRE(to),
                        .pitch = pitch,
                        .width = width,
                        .height = height,
                        .depth = 1,
                        .byte = (uint32_t)byte};
}

static WireMemset memset_3d(struct cudaPitchedPtr to, int byte, struct cudaExtent extent) {
    WireMemset args = memset_2d(to.ptr, to.pitch, byte, extent.width, extent.height);
    args.slice_rows = to.ysize;
    args.depth = extent.depth;
    return args;
}

static cudaError_t send_memset(const char *name, WireMemset args) {
    return warpreel_call(name, &(WireRequest){.kind = REQUEST_memory_set, .memory_set = args});
}

static cudaError_t send_async_memset(const char *name, WireMemset args, cudaStream_t stream) {
    args.stream = TO_WIRE(stream);
    args.is_async = true;
    return send_memset(name, args);
}

cudaError_t cudaMemset(void *to, int byte, size_t size) {
    return send_memset(__func__, memset_2d(to, 0, byte, size, 1));
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
    return send_async_memset(__func__, memset_2d(to, 0, byte, size, 1), stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return send_memset(__func__, memset_2d(to, pitch, byte, width, height));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream) {
    return send_async_memset(__func__, memset_2d(to, pitch, byte, width, height), stream);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int byte, struct cudaExtent extent) {
    return send_memset(__func__, memset_3d(to, byte, extent));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int byte, struct cudaExtent extent,
                              cudaStream_t stream) {
    return send_async_memset(__func__, memset_3d(to, byte, extent), stream);
}
