// The calls about memory that both host code and kernels can access.
#include "tracer/device/api/state.h"

// Portable, mapped, I/O memory and read-only.
enum { HOST_REGISTER_FLAGS = 15 };

cudaError_t serve_host_register(ApiCall *call, const WireHostRegister *args) {
    if (args->flags > HOST_REGISTER_FLAGS)
        return cudaErrorInvalidValue;
    Allocation wanted = {.address = args->pointer,
                         .size = args->size,
                         .kind = MEMORY_PINNED,
                         .device = call->context->ordinal,
                         .allocated_by = call->site};
    Allocation *added = NULL;
    return memory_register(&call->device->memory, wanted, &added);
}

cudaError_t serve_host_unregister(ApiCall *call, const WirePointer *args) {
    const DeviceMemory *memory = &call->device->memory;
    Allocation *allocation = allocations_find(&memory->allocations, args->pointer);
    if (!allocation || allocation->symbol || !registered_find(&memory->registrations, allocation))
        return cudaErrorHostMemoryNotRegistered;
    if (allocation->address != args->pointer)
        return cudaErrorInvalidValue;
    streams_await_device(&call->device->streams, call->context->ordinal);
    release_allocation(call->device, allocation, call->site);
    return cudaSuccess;
}

cudaError_t serve_device_pointer(ApiCall *call, const WirePointerQuery *args) {
    const Allocation *allocation =
        allocations_find(&call->device->memory.allocations, args->pointer);
    if (!allocation || memory_is_device_only(allocation->kind))
        return note_failure(call, cudaErrorInvalidValue,
                            "only memory from cudaHostAlloc, cudaMallocHost or cudaHostRegister "
                            "is mapped for the device");
    return store_u64(call, args->result, args->pointer);
}

cudaError_t serve_memory_hint(ApiCall *call, const WireMemoryHint *args) {
    const Allocation *allocation =
        allocations_find(&call->device->memory.allocations, args->pointer);
    CudaStream *stream = resolve_stream(call, args->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (!allocation || allocation->kind != MEMORY_MANAGED ||
        args->size > allocation->size - (args->pointer - allocation->address))
        return note_failure(call, cudaErrorInvalidValue,
                            "the range does not lie within one allocation of managed memory");
    if (args->is_in_stream)
        streams_pass(&call->device->streams, stream);
    return cudaSuccess;
}
