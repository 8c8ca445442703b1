// Allocating and freeing device, managed and pinned memory.
#include "tracer/device/api/state.h"

#include <stdlib.h>

static bool is_on_device(MemoryKind kind) {
    return kind == MEMORY_DEVICE || kind == MEMORY_CONSTANT;
}

// The program maps the same pages at the address that kernels use.
static bool share(Device *device, Allocation *allocation, SharedPiece *piece) {
    allocation->address =
        allocations_reserve(&device->allocations, allocation->kind, allocation->size);
    if (!allocation->address || !shared_file_take(device->options.file, allocation->size, piece))
        return false;
    allocation->bytes = piece->bytes;
    WireCommand map = {COMMAND_MAP, .pages = {allocation->address, piece->size, piece->offset}};
    if (tracee_command(device, map))
        return true;
    shared_file_release(device->options.file, *piece);
    return false;
}

static void unshare(Device *device, uint64_t address, SharedPiece piece) {
    tracee_command(device, (WireCommand){COMMAND_UNMAP, .pages = {address, .size = piece.size}});
    shared_file_release(device->options.file, piece);
}

uint64_t memory_limit(const Device *device, bool is_shared) {
    if (device->options.test_io)
        return is_shared ? LIMIT_GRADED_HOST_SHARED_BYTES : LIMIT_GRADED_DEVICE_BYTES;
    return is_shared ? LIMIT_HOST_SHARED_BYTES : properties_memory_bytes(device);
}

Allocation *memory_allocate(ApiCall *call, MemoryKind kind, uint64_t size, const char *symbol) {
    Device *device = call->device;
    bool is_shared = !is_on_device(kind);
    uint64_t *used = is_shared ? &device->host_shared_bytes : &call->context->used_bytes;
    if (size > memory_limit(device, is_shared) - *used)
        return NULL;
    Allocation wanted = {.size = size,
                         .kind = kind,
                         .device = call->context->ordinal,
                         .allocated_by = symbol ? REEL_NONE : call->site};
    SharedPiece piece = {0};
    if (is_shared && !share(device, &wanted, &piece))
        return NULL;
    wanted.symbol = symbol ? alloc_string(symbol) : NULL;
    if (!device->engine->allocate(device->engine, &wanted)) {
        if (is_shared)
            unshare(device, wanted.address, piece);
        free(wanted.symbol);
        return NULL;
    }
    *used += size;
    Allocation *allocation = allocations_add(&device->allocations, wanted);
    if (is_shared)
        *LIST_ADD(device->mappings) = (Mapping){allocation, piece};
    return allocation;
}

static void end_mapping(Device *device, const Allocation *allocation) {
    for (size_t i = device->mappings.count; i-- > 0;) {
        Mapping *mapping = &device->mappings.items[i];
        if (mapping->allocation == allocation) {
            unshare(device, allocation->address, mapping->piece);
            *mapping = device->mappings.items[--device->mappings.count];
            return;
        }
    }
}

void memory_release(Device *device, Allocation *allocation, uint32_t site) {
    arrays_forget(device, allocation);
    device->engine->release(device->engine, allocation);
    if (is_on_device(allocation->kind)) {
        device->contexts[allocation->device].used_bytes -=
            allocation->is_engines ? 0 : allocation->size;
    } else {
        device->host_shared_bytes -= allocation->size;
        veil_forget(device, allocation);
        in_flight_forget(device, allocation);
        end_mapping(device, allocation);
        registered_forget(device, allocation);
    }
    allocations_retire(&device->allocations, allocation, site);
}

void memory_release_all(Device *device, const DeviceContext *context, uint32_t site) {
    LIST(Allocation *) doomed = {0};
    for (size_t i = 0; i < device->allocations.sorted.count; i++) {
        Allocation *allocation = device->allocations.sorted.items[i];
        bool outlives_reset = allocation->symbol && allocation->kind == MEMORY_MANAGED;
        if (!allocation->freed &&
            (!context || (allocation->device == context->ordinal && !outlives_reset)))
            *LIST_ADD(doomed) = allocation;
    }
    while (doomed.count > 0)
        memory_release(device, doomed.items[--doomed.count], site);
    free(doomed.items);
}

bool memory_is_cuda_address(uint64_t address) {
    return address >= DEVICE_RANGE_START && address < HOST_SHARED_RANGE_END;
}

// Beside registered memory lies more of the program's own, which is no near miss.
Allocation *memory_nearest(const Device *device, uint64_t address) {
    return memory_is_cuda_address(address) ? allocations_near(&device->allocations, address) : NULL;
}

static cudaError_t allocate_for_program(ApiCall *call, WireOutput result, MemoryKind kind,
                                        uint64_t size) {
    cudaError_t error = store_allocation_result(call, result, 0);
    if (error || size == 0)
        return error;
    const Allocation *allocation = memory_allocate(call, kind, size, NULL);
    if (allocation)
        return store_allocation_result(call, result, allocation->address);
    bool on_device = is_on_device(kind);
    uint64_t limit = memory_limit(call->device, !on_device);
    return note_failure(call, cudaErrorMemoryAllocation,
                        "there is no room for %" PRIu64
                        " bytes. The limit for %s memory is %" PRIu64 " %s in all",
                        size, on_device ? "a device's" : "managed and pinned",
                        limit / (limit < GIB(1) ? MIB(1) : GIB(1)), limit < GIB(1) ? "MiB" : "GiB");
}

cudaError_t serve_allocate(ApiCall *call, const WireAllocate *args) {
    if (!stream_find(call, args->stream))
        return cudaErrorInvalidResourceHandle;
    MemoryKind kind = MEMORY_DEVICE;
    if (args->type != cudaMemoryTypeDevice)
        kind = args->type == cudaMemoryTypeManaged ? MEMORY_MANAGED : MEMORY_PINNED;
    return allocate_for_program(call, args->result, kind, args->size);
}

cudaError_t serve_allocate_pitched(ApiCall *call, const WireAllocatePitched *args) {
    uint64_t width = args->width;
    uint64_t alignment = call->device->model->texture.alignment;
    uint64_t pitch = (width + alignment - 1) / alignment * alignment;
    uint64_t size = 0;
    if (pitch < width || __builtin_mul_overflow(pitch, args->height, &size) ||
        __builtin_mul_overflow(size, args->depth, &size))
        size = UINT64_MAX;
    cudaError_t error = store_allocation_result(call, args->pitch_result, pitch);
    return error ? error : allocate_for_program(call, args->result, MEMORY_DEVICE, size);
}

// Says what is wrong with freeing this address, and sets the advice; NULL if nothing is.
static const char *check_free(const WireDeallocate *args, HostMistake *mistake) {
    const Allocation *allocation = mistake->allocation;
    bool wants_pinned = args->type == cudaMemoryTypeHost;
    mistake->advice = "Release memory from cudaMalloc and cudaMallocManaged with cudaFree, from "
                      "cudaMallocHost with cudaFreeHost, from malloc with free, and from new with "
                      "delete. Pass the very pointer that the allocation gave.";
    if (!allocation)
        return "an address that CUDA did not allocate";
    if (allocation->freed) {
        mistake->advice = "Free each allocation once. cudaDeviceReset frees them all.";
        return "memory that has already been freed";
    }
    if (allocation->symbol)
        return "a __device__, __constant__ or __managed__ variable";
    if (wants_pinned != (allocation->kind == MEMORY_PINNED))
        return describe_memory(allocation);
    return args->pointer == allocation->address ? NULL
                                                : "a pointer that has moved since its allocation";
}

cudaError_t serve_deallocate(ApiCall *call, const WireDeallocate *args) {
    uint64_t address = args->pointer;
    bool in_stream = args->is_async != 0;
    if (in_stream && !stream_find(call, args->stream))
        return cudaErrorInvalidResourceHandle;
    if (address == 0)
        return cudaSuccess;
    Allocation *allocation = memory_nearest(call->device, address);
    HostMistake mistake = {FINDING_INVALID_POINTER, cudaErrorInvalidValue, NULL, allocation};
    const char *problem = check_free(args, &mistake);
    if (problem)
        return report_mistake(call, mistake, "%s is given %s.", call->name, problem);
    DeviceContext *owner = &call->device->contexts[allocation->device];
    cudaError_t error = in_stream ? cudaSuccess : context_wait(call->device, owner, owner->idle_ns);
    if (!error)
        memory_release(call->device, allocation, call->site);
    return error;
}

cudaError_t serve_memory_info(ApiCall *call, const WireMemoryInfo *args) {
    uint64_t total = properties_memory_bytes(call->device);
    cudaError_t error = cudaSuccess;
    if (args->free_result)
        error = store_u64(call, args->free_result, total - call->context->used_bytes);
    return !error && args->total_result ? store_u64(call, args->total_result, total) : error;
}

// Only the fields that every toolkit has.
cudaError_t serve_pointer_attributes(ApiCall *call, const WirePointerQuery *args) {
    uint64_t address = args->pointer;
    const Allocation *allocation = allocations_find(&call->device->allocations, address);
    struct {
        int32_t type, device;
        uint64_t on_device, on_host;
    } answer = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, 0, address};
    if (allocation) {
        bool on_device = is_on_device(allocation->kind);
        bool is_managed = allocation->kind == MEMORY_MANAGED;
        answer.type = is_managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
        answer.type = on_device ? cudaMemoryTypeDevice : answer.type;
        answer.device = (int32_t)allocation->device;
        answer.on_device = address;
        answer.on_host = on_device ? 0 : address;
    }
    return store_result(call, args->result, &answer, sizeof answer);
}

cudaError_t serve_memory_hint(ApiCall *call, const WireMemoryHint *args) {
    uint64_t address = args->pointer;
    const Allocation *allocation = allocations_find(&call->device->allocations, address);
    if (!stream_find(call, args->stream))
        return cudaErrorInvalidResourceHandle;
    if (!allocation || allocation->kind != MEMORY_MANAGED ||
        args->size > allocation->size - (address - allocation->address))
        return note_failure(call, cudaErrorInvalidValue,
                            "the range does not lie within one allocation of managed memory");
    return cudaSuccess;
}
