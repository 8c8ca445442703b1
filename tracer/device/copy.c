// Copies and fills. Each is a box of bytes; a plain cudaMemcpy is a box of one row.
#include "tracer/device/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t width, height, depth; // bytes, rows, slices
} Box;

// One end of a copy, once it is known where it lies.
typedef struct {
    const char *role;       // "source" or "destination"
    Allocation *allocation; // NULL for memory that only the program can reach
    uint64_t address;       // of the box's first byte
    uint64_t pitch, slice;  // bytes from one row, and one slice, to the next
    bool is_pageable;
} Side;

static cudaError_t bad_copy(Call *call, const Side *side, const char *advice, const char *what) {
    return mistake(call,
                   (Mistake){FINDING_INVALID_COPY, cudaErrorInvalidValue, advice, side->allocation},
                   "The %s of %s %s.", side->role, call->name, what);
}

// Gives start + count * step, or UINT64_MAX, which lies outside everything, if that is too large.
static uint64_t advance(uint64_t start, uint64_t count, uint64_t step) {
    uint64_t sum = 0;
    bool overflows =
        __builtin_mul_overflow(count, step, &sum) || __builtin_add_overflow(start, sum, &sum);
    return overflows ? UINT64_MAX : sum;
}

// The bytes from the box's first to its last, gaps included.
static uint64_t reach(const Side *side, Box box) {
    return advance(advance(box.width, box.height - 1, side->pitch), box.depth - 1, side->slice);
}

static const Array *array_of(const Call *call, const WireEndpoint *side) {
    return side->kind == ENDPOINT_ARRAY ? array_find(call->device, side->handle) : NULL;
}

static Box box_of(const Call *call, const WireCopy *copy) {
    const Array *array = array_of(call, &copy->to);
    array = array ? array : array_of(call, &copy->from);
    uint64_t unit = copy->layout == COPY_TEXELS && array ? array->texel_bytes : 1;
    if (copy->layout == COPY_LINEAR)
        return (Box){copy->width, 1, 1};
    return (Box){advance(0, copy->width, unit), copy->height, copy->depth};
}

static cudaError_t place_in_array(Call *call, const WireEndpoint *wire, uint64_t layout, Box box,
                                  Side *side) {
    const Array *array = array_of(call, wire);
    if (!array)
        return cudaErrorInvalidResourceHandle;
    uint64_t x = advance(0, wire->x, layout == COPY_TEXELS ? array->texel_bytes : 1);
    side->allocation = array->allocation;
    side->pitch = array->width * array->texel_bytes;
    side->slice = array->allocation->size;
    side->address = advance(advance(array->allocation->address, 1, x), wire->y, side->pitch);
    side->address = advance(side->address, wire->z, side->slice);
    if (layout != COPY_LINEAR && advance(x, 1, box.width) > side->pitch)
        return bad_copy(call, side, "Check the width and the offset against the array's width.",
                        "is an array whose rows are narrower than the copy");
    return cudaSuccess;
}

static cudaError_t place_at_pointer(Call *call, const WireEndpoint *wire, Box box, Side *side) {
    Device *device = call->device;
    side->pitch = wire->pitch;
    side->slice = advance(0, wire->pitch, wire->slice_rows);
    side->address = advance(advance(wire->handle, 1, wire->x), wire->y, side->pitch);
    side->address = advance(side->address, wire->z, side->slice);
    side->allocation = memory_blame(device, wire->handle);
    side->is_pageable = !side->allocation && !allocations_find(&device->allocations, wire->handle);
    if (wire->handle == 0)
        return bad_copy(call, side, "Allocate it first, and check that the allocation succeeded.",
                        "is a null pointer");
    bool rows_overlap = box.width > side->pitch && (box.height > 1 || box.depth > 1);
    if (!rows_overlap && (box.depth == 1 || box.height <= wire->slice_rows))
        return cudaSuccess;
    const char *advice = "Width and pitch are both in bytes. Use the pitch that cudaMallocPitch "
                         "gave for device memory, and the size of a row for a host array.";
    return mistake(call, (Mistake){FINDING_INVALID_COPY, cudaErrorInvalidPitchValue, advice, NULL},
                   "%s moves %" PRIu64 " rows of %" PRIu64 " bytes, which do not fit its %s's "
                   "pitch of %" PRIu64 " bytes%s.",
                   call->name, box.height, box.width, side->role, side->pitch,
                   rows_overlap ? "" : " and its rows in a slice");
}

static cudaError_t report_overrun(Call *call, const Side *side, uint64_t bytes) {
    const Allocation *allocation = side->allocation;
    uint64_t offset = side->address - allocation->address;
    char *name = allocation->symbol ? ptx_demangle(allocation->symbol) : NULL;
    char *start = offset ? text_format(" from byte %" PRIu64, offset) : alloc_string("");
    const char *advice = "Sizes are in bytes, for allocations and copies alike: use "
                         "count * sizeof(element) in both.";
    mistake(call, (Mistake){FINDING_INVALID_COPY, cudaErrorInvalidValue, advice, allocation},
            "%s covers %" PRIu64 " bytes%s of its %s%s%s, which has only %" PRIu64 ".", call->name,
            bytes, start, side->role, name ? " " : "", name ? name : "", allocation->size);
    free(name);
    free(start);
    return cudaErrorInvalidValue;
}

static cudaError_t check_bounds(Call *call, const Side *side, Box box) {
    const Allocation *allocation = side->allocation;
    uint64_t bytes = reach(side, box);
    uint64_t end = advance(side->address, 1, bytes);
    if (!allocation && (memory_is_ours(side->address) || end == UINT64_MAX))
        return bad_copy(call, side, "Check the pointer's arithmetic, and the size.",
                        "does not lie in any allocation");
    if (!allocation)
        return cudaSuccess;
    if (allocation->freed)
        return bad_copy(call, side, "Copy before freeing the memory, or resetting the device.",
                        "has been freed");
    if (side->address < allocation->address)
        return bad_copy(call, side, "Check for a negative offset.", "starts before its allocation");
    return end > allocation->address + allocation->size ? report_overrun(call, side, bytes)
                                                        : cudaSuccess;
}

static cudaError_t place(Call *call, const WireEndpoint *wire, uint64_t layout, Box box,
                         Side *side) {
    cudaError_t error = cudaSuccess;
    if (wire->kind == ENDPOINT_ARRAY) {
        error = place_in_array(call, wire, layout, box, side);
    } else if (wire->kind == ENDPOINT_POINTER) {
        error = place_at_pointer(call, wire, box, side);
    } else {
        error = modules_find_variable(call, wire->handle, FINDING_INVALID_COPY, &side->allocation);
        side->address = error ? 0 : advance(side->allocation->address, 1, wire->x);
        side->pitch = box.width;
        side->slice = advance(0, box.width, box.height);
    }
    error = error ? error : check_bounds(call, side, box);
    if (registered_find(call->device, side->allocation))
        side->allocation = NULL;
    return error;
}

static bool is_device_only(const Side *side) {
    return side->allocation &&
           (side->allocation->kind == MEMORY_DEVICE || side->allocation->kind == MEMORY_CONSTANT);
}

static const char *describe_side(const Side *side) {
    return side->allocation ? describe_memory(side->allocation) : "host memory";
}

// CUDA leaves a wrong direction undefined. The call fails when it takes pageable memory for the
// device's; in the other cases the bytes can move, so they do.
static cudaError_t check_direction(Call *call, const WireCopy *copy, const Side *to,
                                   const Side *from) {
    static const char *const NAMES[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                        "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    uint64_t direction = copy->direction;
    if (direction == cudaMemcpyDefault)
        return cudaSuccess;
    Mistake details = {FINDING_INVALID_COPY, cudaErrorInvalidMemcpyDirection,
                       "The destination comes first and the source second, as in an assignment. "
                       "Check their order, the direction, and that each device pointer came from "
                       "cudaMalloc. A __device__ variable needs cudaMemcpyToSymbol or "
                       "cudaMemcpyFromSymbol.",
                       NULL};
    if (direction > cudaMemcpyDefault)
        return mistake(call, details, "%s is given %" PRIu64 " as its direction, which is none.",
                       call->name, direction);
    bool to_device = (direction & cudaMemcpyHostToDevice) != 0;
    bool from_device = (direction & cudaMemcpyDeviceToHost) != 0;
    bool to_denied = !to_device && is_device_only(to);
    bool from_denied = !from_device && is_device_only(from);
    if ((to_denied && copy->to.kind != ENDPOINT_POINTER) ||
        (from_denied && copy->from.kind != ENDPOINT_POINTER))
        details.error = cudaErrorInvalidMemcpyDirection;
    else if ((to_device && to->is_pageable) || (from_device && from->is_pageable))
        details.error = cudaErrorInvalidValue;
    else if (to_denied || from_denied)
        details.error = cudaSuccess;
    else
        return cudaSuccess;
    return mistake(call, details, "%s says %s, but its source is %s and its destination is %s.",
                   call->name, NAMES[direction], describe_side(from), describe_side(to));
}

static uint64_t offset_of(const Side *side, uint64_t address) {
    return address - side->allocation->address;
}

// Moves rows between one side and the window, where they lie end to end.
static bool stage(Device *device, const Side *side, WireCommandKind kind, WireRows rows) {
    if (!side->allocation)
        return program_command(device, (WireCommand){kind, .rows = rows});
    Engine *engine = device->engine;
    for (uint64_t row = 0; row < rows.count; row++) {
        uint64_t offset = offset_of(side, rows.start + row * rows.pitch);
        uint8_t *staged = device->options.window + row * rows.width;
        if (kind == COMMAND_READ)
            engine->read(engine, side->allocation, offset, staged, rows.width);
        else
            engine->write(engine, side->allocation, offset, staged, rows.width);
    }
    return true;
}

// Each of these gives the side that could not be reached, or NULL.

static const Side *move_through_window(Device *device, const Side *to, const Side *from, Box box) {
    uint64_t width = smaller(box.width, WIRE_WINDOW_BYTES);
    uint64_t batch = WIRE_WINDOW_BYTES / width;
    for (uint64_t y = 0; y < box.height; y += batch) {
        for (uint64_t x = 0; x < box.width; x += width) {
            uint64_t size = smaller(width, box.width - x);
            uint64_t rows = smaller(batch, box.height - y);
            WireRows in = {from->address + y * from->pitch + x, size, rows, from->pitch};
            WireRows out = {to->address + y * to->pitch + x, size, rows, to->pitch};
            if (!stage(device, from, COMMAND_READ, in))
                return from;
            if (!stage(device, to, COMMAND_WRITE, out))
                return to;
        }
    }
    return NULL;
}

static const Side *move_slice(Device *device, const Side *to, const Side *from, Box box) {
    if (!to->allocation || !from->allocation)
        return move_through_window(device, to, from, box);
    for (uint64_t y = 0; y < box.height; y++)
        device->engine->copy(device->engine, to->allocation,
                             offset_of(to, to->address + y * to->pitch), from->allocation,
                             offset_of(from, from->address + y * from->pitch), box.width);
    return NULL;
}

static cudaError_t report_unreachable(Call *call, const Side *side) {
    return bad_copy(call, side,
                    "Check that the host array exists and is as large as the copy, whose size is "
                    "in bytes. An array of row pointers cannot be copied in one piece.",
                    "runs into host memory that the program does not own");
}

static cudaError_t move(Call *call, Side to, Side from, Box box) {
    for (uint64_t z = 0; z < box.depth; z++) {
        const Side *failed = move_slice(call->device, &to, &from, box);
        if (failed)
            return report_unreachable(call, failed);
        to.address += to.slice;
        from.address += from.slice;
    }
    return cudaSuccess;
}

static bool counts_as_device(const Side *side) {
    return side->allocation && side->allocation->kind != MEMORY_PINNED;
}

static OperationKind operation_of(const Side *to, const Side *from) {
    if (counts_as_device(from))
        return counts_as_device(to) ? OPERATION_COPY_ON_DEVICE : OPERATION_COPY_TO_HOST;
    return counts_as_device(to) ? OPERATION_COPY_TO_DEVICE : OPERATION_COPY_ON_HOST;
}

static uint64_t volume(Box box) {
    return advance(0, advance(0, box.width, box.height), box.depth);
}

static bool fill_row(Device *device, const Side *to, uint64_t address, uint64_t size,
                     uint8_t byte) {
    if (to->allocation) {
        device->engine->fill(device->engine, to->allocation, offset_of(to, address), byte, size);
        return true;
    }
    for (uint64_t done = 0; done < size; done += WIRE_WINDOW_BYTES) {
        uint64_t part = smaller(size - done, WIRE_WINDOW_BYTES);
        memset(device->options.window, byte, part);
        if (!program_command(
                device, (WireCommand){COMMAND_WRITE, .rows = {address + done, part, .count = 1}}))
            return false;
    }
    return true;
}

static cudaError_t fill_box(Call *call, const Side *to, Box box, uint8_t byte) {
    for (uint64_t z = 0; z < box.depth; z++)
        for (uint64_t y = 0; y < box.height; y++)
            if (!fill_row(call->device, to, to->address + z * to->slice + y * to->pitch, box.width,
                          byte))
                return report_unreachable(call, to);
    return cudaSuccess;
}

// With no source, fills. A trial may keep what is moved from the host's eyes.
static cudaError_t write_box(Call *call, const Side *to, const Side *from, Box box, uint8_t byte) {
    Device *device = call->device;
    bool guards = from && from->allocation && veil_guards(device, from->allocation);
    if (guards && !to->allocation && veil_hides(device, volume(box)))
        return fill_box(call, to, box, 0);
    veil_before(device, guards);
    cudaError_t error = from ? move(call, *to, *from, box) : fill_box(call, to, box, byte);
    veil_after(device, guards);
    trial_note_write(call, to->address, reach(to, box));
    return error;
}

cudaError_t serve_copy(Call *call, const WireCopy *copy) {
    Box box = box_of(call, copy);
    Stream *stream = stream_find(call, copy->stream);
    if (!stream || volume(box) == 0)
        return stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
    Side to = {.role = "destination"};
    Side from = {.role = "source"};
    cudaError_t error = place(call, &copy->to, copy->layout, box, &to);
    error = error ? error : place(call, &copy->from, copy->layout, box, &from);
    error = error ? error : check_direction(call, copy, &to, &from);
    if (error)
        return error;
    OperationKind kind = operation_of(&to, &from);
    bool is_pinned = !to.is_pageable && !from.is_pageable;
    bool host_goes_on = copy->is_async ? is_pinned && kind != OPERATION_COPY_ON_HOST
                                       : is_device_only(&to) && is_device_only(&from);
    Gpu *gpu = &call->device->gpus[stream->gpu];
    if (gpu->fault)
        return host_goes_on ? cudaSuccess : gpu_wait(call->device, gpu, gpu->idle_ns);
    error = write_box(call, &to, &from, box, 0);
    if (error)
        return error;
    uint64_t end_ns = clock_copy(call, stream, kind, volume(box), is_pinned);
    if (host_goes_on && reach(&to, box) == volume(box))
        in_flight_after_copy(call, to.allocation, to.address, volume(box), end_ns);
    return host_goes_on ? cudaSuccess : gpu_wait(call->device, gpu, end_ns);
}

cudaError_t serve_memory_set(Call *call, const WireMemset *args) {
    Box box = {args->width, args->height, args->depth};
    Stream *stream = stream_find(call, args->stream);
    if (!stream || volume(box) == 0)
        return stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
    Side to = {.role = "destination"};
    WireEndpoint pointer = {ENDPOINT_POINTER, args->pointer, .pitch = args->pitch,
                            .slice_rows = args->slice_rows};
    cudaError_t error = place(call, &pointer, COPY_BYTES, box, &to);
    if (error)
        return error;
    if (to.is_pageable)
        return bad_copy(call, &to,
                        "Use memset for host memory. For a __device__ variable, get its address "
                        "with cudaGetSymbolAddress.",
                        "is host memory");
    error = write_box(call, &to, NULL, box, (uint8_t)args->byte);
    if (error)
        return error;
    uint64_t end_ns = clock_copy(call, stream, OPERATION_MEMSET, volume(box), true);
    if (args->is_async || counts_as_device(&to))
        return cudaSuccess;
    return gpu_wait(call->device, &call->device->gpus[stream->gpu], end_ns);
}
