// Copies and fills. Each is a box of bytes; a plain cudaMemcpy is a box of one row.
#include "tracer/device/api/state.h"
#include "tracer/device/grading/test_case.h"

#include <stdlib.h>

typedef struct {
    uint64_t width, height, depth; // bytes, rows, slices
} CopyBox;

// One end of a copy, once it is known where it lies.
typedef struct {
    const char *role;       // "source" or "destination"
    Allocation *allocation; // NULL for memory that only the program can reach
    uint64_t address;       // of the box's first byte
    uint64_t pitch, slice;  // bytes from one row, and one slice, to the next
    bool is_pageable;
} CopyEndpoint;

static cudaError_t report_bad_endpoint(ApiCall *call, const CopyEndpoint *endpoint,
                                       const char *advice, const char *what) {
    return report_mistake(
        call,
        (HostMistake){FINDING_INVALID_COPY, cudaErrorInvalidValue, advice, endpoint->allocation},
        "The %s of %s %s.", endpoint->role, call->name, what);
}

// Gives start + count * step, or UINT64_MAX, which lies outside everything, if that is too large.
static uint64_t add_product(uint64_t start, uint64_t count, uint64_t step) {
    uint64_t sum = 0;
    bool overflows =
        __builtin_mul_overflow(count, step, &sum) || __builtin_add_overflow(start, sum, &sum);
    return overflows ? UINT64_MAX : sum;
}

// The bytes from the box's first to its last, gaps included.
static uint64_t span_bytes(const CopyEndpoint *endpoint, CopyBox box) {
    return add_product(add_product(box.width, box.height - 1, endpoint->pitch), box.depth - 1,
                       endpoint->slice);
}

static const CudaArray *array_of(const ApiCall *call, const WireEndpoint *endpoint) {
    return endpoint->kind == ENDPOINT_ARRAY
               ? texture_table_find_array(&call->device->textures, endpoint->handle)
               : NULL;
}

static CopyBox box_of(const ApiCall *call, const WireCopy *copy) {
    const CudaArray *array = array_of(call, &copy->to);
    array = array ? array : array_of(call, &copy->from);
    uint64_t unit = copy->layout == COPY_TEXELS && array ? array->texel_bytes : 1;
    if (copy->layout == COPY_LINEAR)
        return (CopyBox){copy->width, 1, 1};
    return (CopyBox){add_product(0, copy->width, unit), copy->height, copy->depth};
}

static cudaError_t resolve_array(ApiCall *call, const WireEndpoint *wire, uint64_t layout,
                                 CopyBox box, CopyEndpoint *endpoint) {
    const CudaArray *array = array_of(call, wire);
    if (!array)
        return cudaErrorInvalidResourceHandle;
    uint64_t x = add_product(0, wire->x, layout == COPY_TEXELS ? array->texel_bytes : 1);
    endpoint->allocation = array->allocation;
    endpoint->pitch = array->width * array->texel_bytes;
    endpoint->slice = array->allocation->size;
    endpoint->address =
        add_product(add_product(array->allocation->address, 1, x), wire->y, endpoint->pitch);
    endpoint->address = add_product(endpoint->address, wire->z, endpoint->slice);
    if (layout != COPY_LINEAR && add_product(x, 1, box.width) > endpoint->pitch)
        return report_bad_endpoint(call, endpoint,
                                   "Check the width and the offset against the array's width.",
                                   "is an array whose rows are narrower than the copy");
    return cudaSuccess;
}

static cudaError_t resolve_pointer(ApiCall *call, const WireEndpoint *wire, CopyBox box,
                                   CopyEndpoint *endpoint) {
    Device *device = call->device;
    endpoint->pitch = wire->pitch;
    endpoint->slice = add_product(0, wire->pitch, wire->slice_rows);
    endpoint->address =
        add_product(add_product(wire->handle, 1, wire->x), wire->y, endpoint->pitch);
    endpoint->address = add_product(endpoint->address, wire->z, endpoint->slice);
    endpoint->allocation = memory_nearest(&device->memory, wire->handle);
    endpoint->is_pageable =
        !endpoint->allocation && !allocations_find(&device->memory.allocations, wire->handle);
    if (wire->handle == 0)
        return report_bad_endpoint(call, endpoint,
                                   "Allocate it first, and check that the allocation succeeded.",
                                   "is a null pointer");
    bool rows_overlap = box.width > endpoint->pitch && (box.height > 1 || box.depth > 1);
    if (!rows_overlap && (box.depth == 1 || box.height <= wire->slice_rows))
        return cudaSuccess;
    const char *advice = "Width and pitch are both in bytes. Use the pitch that cudaMallocPitch "
                         "gave for device memory, and the size of a row for a host array.";
    return report_mistake(
        call, (HostMistake){FINDING_INVALID_COPY, cudaErrorInvalidPitchValue, advice, NULL},
        "%s moves %" PRIu64 " rows of %" PRIu64 " bytes, which do not fit its %s's "
        "pitch of %" PRIu64 " bytes%s.",
        call->name, box.height, box.width, endpoint->role, endpoint->pitch,
        rows_overlap ? "" : " and its rows in a slice");
}

static cudaError_t report_overrun(ApiCall *call, const CopyEndpoint *endpoint, uint64_t bytes) {
    const Allocation *allocation = endpoint->allocation;
    uint64_t offset = endpoint->address - allocation->address;
    char *name = allocation->symbol ? ptx_demangle(allocation->symbol) : NULL;
    char *start = offset ? text_format(" from byte %" PRIu64, offset) : alloc_string("");
    const char *advice = "Sizes are in bytes, for allocations and copies alike: use "
                         "count * sizeof(element) in both.";
    report_mistake(
        call, (HostMistake){FINDING_INVALID_COPY, cudaErrorInvalidValue, advice, allocation},
        "%s covers %" PRIu64 " bytes%s of its %s%s%s, which has only %" PRIu64 ".", call->name,
        bytes, start, endpoint->role, name ? " " : "", name ? name : "", allocation->size);
    free(name);
    free(start);
    return cudaErrorInvalidValue;
}

static cudaError_t check_bounds(ApiCall *call, const CopyEndpoint *endpoint, CopyBox box) {
    const Allocation *allocation = endpoint->allocation;
    uint64_t bytes = span_bytes(endpoint, box);
    uint64_t end = add_product(endpoint->address, 1, bytes);
    if (!allocation && (memory_is_cuda_address(endpoint->address) || end == UINT64_MAX))
        return report_bad_endpoint(call, endpoint, "Check the pointer's arithmetic, and the size.",
                                   "does not lie in any allocation");
    if (!allocation)
        return cudaSuccess;
    if (allocation->freed)
        return report_bad_endpoint(call, endpoint,
                                   "Copy before freeing the memory, or resetting the device.",
                                   "has been freed");
    if (endpoint->address < allocation->address)
        return report_bad_endpoint(call, endpoint, "Check for a negative offset.",
                                   "starts before its allocation");
    return end > allocation->address + allocation->size ? report_overrun(call, endpoint, bytes)
                                                        : cudaSuccess;
}

static cudaError_t resolve(ApiCall *call, const WireEndpoint *wire, uint64_t layout, CopyBox box,
                           CopyEndpoint *endpoint) {
    cudaError_t error = cudaSuccess;
    if (wire->kind == ENDPOINT_ARRAY) {
        error = resolve_array(call, wire, layout, box, endpoint);
    } else if (wire->kind == ENDPOINT_POINTER) {
        error = resolve_pointer(call, wire, box, endpoint);
    } else {
        error =
            modules_find_variable(call, wire->handle, FINDING_INVALID_COPY, &endpoint->allocation);
        endpoint->address = error ? 0 : add_product(endpoint->allocation->address, 1, wire->x);
        endpoint->pitch = box.width;
        endpoint->slice = add_product(0, box.width, box.height);
    }
    error = error ? error : check_bounds(call, endpoint, box);
    if (registered_find(&call->device->memory.registrations, endpoint->allocation))
        endpoint->allocation = NULL;
    return error;
}

static bool is_device_only(const CopyEndpoint *endpoint) {
    return endpoint->allocation && memory_is_device_only(endpoint->allocation->kind);
}

static const char *describe_side(const CopyEndpoint *endpoint) {
    return endpoint->allocation ? describe_memory(endpoint->allocation) : "host memory";
}

// CUDA leaves a wrong direction undefined. The call fails when it takes pageable memory for the
// device's; in the other cases the bytes can move, so they do.
static cudaError_t check_direction(ApiCall *call, const WireCopy *copy, const CopyEndpoint *to,
                                   const CopyEndpoint *from) {
    static const char *const NAMES[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                        "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    uint64_t direction = copy->direction;
    if (direction == cudaMemcpyDefault)
        return cudaSuccess;
    HostMistake mistake = {
        FINDING_INVALID_COPY, cudaErrorInvalidMemcpyDirection,
        "The destination comes first and the source second, as in an assignment. "
        "Check their order, the direction, and that each device pointer came from "
        "cudaMalloc. A __device__ variable needs cudaMemcpyToSymbol or "
        "cudaMemcpyFromSymbol.",
        NULL};
    if (direction > cudaMemcpyDefault)
        return report_mistake(call, mistake,
                              "%s is given %" PRIu64 " as its direction, which is none.",
                              call->name, direction);
    bool to_device = (direction & cudaMemcpyHostToDevice) != 0;
    bool from_device = (direction & cudaMemcpyDeviceToHost) != 0;
    bool to_is_wrong = !to_device && is_device_only(to);
    bool from_is_wrong = !from_device && is_device_only(from);
    if ((to_is_wrong && copy->to.kind != ENDPOINT_POINTER) ||
        (from_is_wrong && copy->from.kind != ENDPOINT_POINTER))
        mistake.error = cudaErrorInvalidMemcpyDirection;
    else if ((to_device && to->is_pageable) || (from_device && from->is_pageable))
        mistake.error = cudaErrorInvalidValue;
    else if (to_is_wrong || from_is_wrong)
        mistake.error = cudaSuccess;
    else
        return cudaSuccess;
    return report_mistake(call, mistake,
                          "%s says %s, but its source is %s and its destination is %s.", call->name,
                          NAMES[direction], describe_side(from), describe_side(to));
}

static uint64_t offset_of(const CopyEndpoint *endpoint, uint64_t address) {
    return address - endpoint->allocation->address;
}

// Moves rows between one side and the window, where they lie end to end.
static bool transfer_rows(Device *device, const CopyEndpoint *endpoint, WireCommandKind kind,
                          WireRows rows) {
    if (!endpoint->allocation)
        return tracee_command(&device->tracee, (WireCommand){kind, .rows = rows});
    Engine *engine = device->engine;
    for (uint64_t row = 0; row < rows.count; row++) {
        uint64_t offset = offset_of(endpoint, rows.start + row * rows.pitch);
        uint8_t *staged = device->tracee.link.window + row * rows.width;
        if (kind == COMMAND_READ)
            engine->read(engine, endpoint->allocation, offset, staged, rows.width);
        else
            engine->write(engine, endpoint->allocation, offset, staged, rows.width);
    }
    return true;
}

// Each of these gives the side that could not be reached, or NULL.

static const CopyEndpoint *copy_through_window(Device *device, const CopyEndpoint *to,
                                               const CopyEndpoint *from, CopyBox box) {
    uint64_t width = smaller(box.width, WIRE_WINDOW_BYTES);
    uint64_t batch = WIRE_WINDOW_BYTES / width;
    for (uint64_t y = 0; y < box.height; y += batch) {
        for (uint64_t x = 0; x < box.width; x += width) {
            uint64_t size = smaller(width, box.width - x);
            uint64_t rows = smaller(batch, box.height - y);
            WireRows in = {from->address + y * from->pitch + x, size, rows, from->pitch};
            WireRows out = {to->address + y * to->pitch + x, size, rows, to->pitch};
            if (!transfer_rows(device, from, COMMAND_READ, in))
                return from;
            if (!transfer_rows(device, to, COMMAND_WRITE, out))
                return to;
        }
    }
    return NULL;
}

static const CopyEndpoint *copy_slice(Device *device, const CopyEndpoint *to,
                                      const CopyEndpoint *from, CopyBox box) {
    if (!to->allocation || !from->allocation)
        return copy_through_window(device, to, from, box);
    for (uint64_t y = 0; y < box.height; y++)
        device->engine->copy(device->engine, to->allocation,
                             offset_of(to, to->address + y * to->pitch), from->allocation,
                             offset_of(from, from->address + y * from->pitch), box.width);
    return NULL;
}

static cudaError_t report_unreachable(ApiCall *call, const CopyEndpoint *endpoint) {
    return report_bad_endpoint(
        call, endpoint,
        "Check that the host array exists and is as large as the copy, whose size is "
        "in bytes. An array of row pointers cannot be copied in one piece.",
        "runs into host memory that the program does not own");
}

static cudaError_t copy_box(ApiCall *call, CopyEndpoint to, CopyEndpoint from, CopyBox box) {
    for (uint64_t z = 0; z < box.depth; z++) {
        const CopyEndpoint *failed = copy_slice(call->device, &to, &from, box);
        if (failed)
            return report_unreachable(call, failed);
        to.address += to.slice;
        from.address += from.slice;
    }
    return cudaSuccess;
}

static bool counts_as_device(const CopyEndpoint *endpoint) {
    return endpoint->allocation && endpoint->allocation->kind != MEMORY_PINNED;
}

static OperationKind operation_of(const CopyEndpoint *to, const CopyEndpoint *from) {
    if (counts_as_device(from))
        return counts_as_device(to) ? OPERATION_COPY_ON_DEVICE : OPERATION_COPY_TO_HOST;
    return counts_as_device(to) ? OPERATION_COPY_TO_DEVICE : OPERATION_COPY_ON_HOST;
}

static uint64_t volume(CopyBox box) {
    return add_product(0, add_product(0, box.width, box.height), box.depth);
}

static bool memset_row(Device *device, const CopyEndpoint *to, uint64_t address, uint64_t size,
                       uint8_t byte) {
    if (!to->allocation)
        return tracee_memset(&device->tracee, address, byte, size);
    device->engine->fill(device->engine, to->allocation, offset_of(to, address), byte, size);
    return true;
}

static cudaError_t memset_box(ApiCall *call, const CopyEndpoint *to, CopyBox box, uint8_t byte) {
    for (uint64_t z = 0; z < box.depth; z++)
        for (uint64_t y = 0; y < box.height; y++)
            if (!memset_row(call->device, to, to->address + z * to->slice + y * to->pitch,
                            box.width, byte))
                return report_unreachable(call, to);
    return cudaSuccess;
}

// Copies from `from`, or with NULL sets every byte to `byte`, as far as grading allows.
static cudaError_t write_box(ApiCall *call, const CopyEndpoint *to, const CopyEndpoint *from,
                             CopyBox box, uint8_t byte) {
    Device *device = call->device;
    ReadbackMask *mask = &device->readback;
    bool is_restricted = from && from->allocation && readback_is_restricted(mask, from->allocation);
    if (is_restricted && !to->allocation && readback_is_denied(mask, volume(box)))
        return memset_box(call, to, box, 0);
    readback_begin_operation(mask, is_restricted);
    cudaError_t error = from ? copy_box(call, *to, *from, box) : memset_box(call, to, box, byte);
    readback_end_operation(mask, is_restricted);
    if (device->test_io)
        test_case_note_write(device->test_io, &device->diagnostics.sites, call->site, to->address,
                             span_bytes(to, box));
    return error;
}

cudaError_t serve_copy(ApiCall *call, const WireCopy *copy) {
    CopyBox box = box_of(call, copy);
    CudaStream *stream = resolve_stream(call, copy->stream);
    if (!stream || volume(box) == 0)
        return stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
    CopyEndpoint to = {.role = "destination"};
    CopyEndpoint from = {.role = "source"};
    cudaError_t error = resolve(call, &copy->to, copy->layout, box, &to);
    error = error ? error : resolve(call, &copy->from, copy->layout, box, &from);
    error = error ? error : check_direction(call, copy, &to, &from);
    if (error)
        return error;
    OperationKind kind = operation_of(&to, &from);
    bool is_pinned = !to.is_pageable && !from.is_pageable;
    bool returns_at_once = copy->is_async ? is_pinned && kind != OPERATION_COPY_ON_HOST
                                          : is_device_only(&to) && is_device_only(&from);
    DeviceContext *context = &call->device->contexts[stream->ordinal];
    if (context->sticky_error)
        return returns_at_once ? cudaSuccess : context_synchronize(call->device, context);
    error = write_box(call, &to, &from, box, 0);
    if (error)
        return error;
    uint64_t end_ns = timeline_add_copy(&call->device->timeline, stream, call->site, kind,
                                        volume(box), is_pinned);
    if (returns_at_once && span_bytes(&to, box) == volume(box))
        pending_writes_after_copy(&call->device->pending_writes, call->site, to.allocation,
                                  to.address, volume(box), end_ns);
    return returns_at_once ? cudaSuccess : context_wait(call->device, context, end_ns);
}

cudaError_t serve_memory_set(ApiCall *call, const WireMemset *args) {
    CopyBox box = {args->width, args->height, args->depth};
    CudaStream *stream = resolve_stream(call, args->stream);
    if (!stream || volume(box) == 0)
        return stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
    CopyEndpoint to = {.role = "destination"};
    WireEndpoint pointer = {ENDPOINT_POINTER, args->pointer, .pitch = args->pitch,
                            .slice_rows = args->slice_rows};
    cudaError_t error = resolve(call, &pointer, COPY_BYTES, box, &to);
    if (error)
        return error;
    if (to.is_pageable)
        return report_bad_endpoint(
            call, &to,
            "Use memset for host memory. For a __device__ variable, get its address "
            "with cudaGetSymbolAddress.",
            "is host memory");
    error = write_box(call, &to, NULL, box, (uint8_t)args->byte);
    if (error)
        return error;
    uint64_t end_ns = timeline_add_copy(&call->device->timeline, stream, call->site,
                                        OPERATION_MEMSET, volume(box), true);
    if (args->is_async || counts_as_device(&to))
        return cudaSuccess;
    return context_wait(call->device, &call->device->contexts[stream->ordinal], end_ns);
}
