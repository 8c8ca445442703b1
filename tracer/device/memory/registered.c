// Memory that cudaHostRegister pins where it lies, and the managed variables of clang's programs.
//
// It shares pages with the rest of the program's heap or stack, so it cannot be mapped here too.
// Kernels work on a copy, which is fetched before each launch and whose changes go back after. The
// calling thread is held for the length of a launch, so it cannot tell.
#include "tracer/device/api/state.h"

#include <stdlib.h>
#include <string.h>

enum { KNOWN_FLAGS = 15, COMPARED_BYTES = 1 << 16 };

Registration *registered_find(const Device *device, const Allocation *allocation) {
    for (size_t i = 0; i < device->registrations.count; i++)
        if (device->registrations.items[i].allocation == allocation)
            return &device->registrations.items[i];
    return NULL;
}

void registered_forget(Device *device, const Allocation *allocation) {
    Registration *registration = registered_find(device, allocation);
    if (!registration)
        return;
    free(registration->copy);
    *registration = device->registrations.items[--device->registrations.count];
}

// Where the bytes are kept as a launch found them.
static uint8_t *before(const Registration *registration) {
    return registration->copy + registration->allocation->size;
}

void registered_fetch(Device *device) {
    for (size_t i = 0; i < device->registrations.count; i++) {
        Registration *registration = &device->registrations.items[i];
        const Allocation *allocation = registration->allocation;
        tracee_read(device, allocation->address, registration->copy, allocation->size);
        memcpy(before(registration), registration->copy, allocation->size);
    }
}

// Other host threads may have written meanwhile, so only the bytes that changed go back.
static void return_part(Device *device, const Registration *registration, uint64_t start,
                        uint64_t size) {
    const uint8_t *now = registration->copy + start;
    const uint8_t *then = before(registration) + start;
    uint64_t address = registration->allocation->address + start;
    uint8_t merged[COMPARED_BYTES];
    if (memcmp(now, then, size) == 0 || !tracee_read(device, address, merged, size))
        return;
    uint64_t first = size;
    uint64_t end = 0;
    for (uint64_t i = 0; i < size; i++) {
        if (now[i] != then[i]) {
            merged[i] = now[i];
            first = smaller(first, i);
            end = i + 1;
        }
    }
    tracee_write(device, address + first, merged + first, end - first);
}

void registered_return(Device *device) {
    for (size_t i = 0; i < device->registrations.count; i++) {
        const Registration *registration = &device->registrations.items[i];
        uint64_t size = registration->allocation->size;
        for (uint64_t start = 0; start < size; start += COMPARED_BYTES)
            return_part(device, registration, start, smaller(size - start, COMPARED_BYTES));
    }
}

static bool overlaps_registered(const Device *device, uint64_t address, uint64_t size) {
    for (size_t i = 0; i < device->registrations.count; i++) {
        const Allocation *other = device->registrations.items[i].allocation;
        if (address < other->address + other->size && other->address < address + size)
            return true;
    }
    return false;
}

static bool is_host_range(Device *device, uint64_t address, uint64_t size) {
    uint8_t byte = 0;
    return size > 0 && address + size > address &&
           (address + size <= DEVICE_RANGE_START || address >= HOST_SHARED_RANGE_END) &&
           tracee_read(device, address, &byte, 1) &&
           tracee_read(device, address + size - 1, &byte, 1);
}

cudaError_t registered_add(ApiCall *call, Allocation wanted, Allocation **added) {
    Device *device = call->device;
    if (!is_host_range(device, wanted.address, wanted.size))
        return cudaErrorInvalidValue;
    if (overlaps_registered(device, wanted.address, wanted.size))
        return cudaErrorHostMemoryAlreadyRegistered;
    bool fits = wanted.size <= memory_limit(device, true) - device->host_shared_bytes;
    uint8_t *copy = fits ? calloc(2, wanted.size) : NULL;
    wanted.device = call->context->ordinal;
    wanted.bytes = copy;
    if (!copy || !device->engine->allocate(device->engine, &wanted)) {
        free(copy);
        return cudaErrorMemoryAllocation;
    }
    device->host_shared_bytes += wanted.size;
    *added = allocations_add(&device->allocations, wanted);
    *LIST_ADD(device->registrations) = (Registration){*added, copy};
    return cudaSuccess;
}

cudaError_t serve_host_register(ApiCall *call, const WireHostRegister *args) {
    Allocation wanted = {.address = args->pointer,
                         .size = args->size,
                         .kind = MEMORY_PINNED,
                         .allocated_by = call->site};
    Allocation *added = NULL;
    return args->flags > KNOWN_FLAGS ? cudaErrorInvalidValue : registered_add(call, wanted, &added);
}

cudaError_t serve_host_unregister(ApiCall *call, const WirePointer *args) {
    Allocation *allocation = allocations_find(&call->device->allocations, args->pointer);
    if (!allocation || allocation->symbol || !registered_find(call->device, allocation))
        return cudaErrorHostMemoryNotRegistered;
    if (allocation->address != args->pointer)
        return cudaErrorInvalidValue;
    memory_release(call->device, allocation, call->site);
    return cudaSuccess;
}

cudaError_t serve_device_pointer(ApiCall *call, const WirePointerQuery *args) {
    const Allocation *allocation = allocations_find(&call->device->allocations, args->pointer);
    if (!allocation || (allocation->kind != MEMORY_PINNED && allocation->kind != MEMORY_MANAGED))
        return note_failure(call, cudaErrorInvalidValue,
                            "only memory from cudaHostAlloc, cudaMallocHost or cudaHostRegister "
                            "is mapped for the device");
    return store_u64(call, args->result, args->pointer);
}
