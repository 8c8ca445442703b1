#include "tracer/device/api/library_operands.h"

#include "tracer/device/api/state.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// What to tell the user of each library.
typedef struct {
    const char *prefix; // of its functions
    const char *overrun, *host_pointer;
} LibraryAdvice;

#define NEEDS_DEVICE_MEMORY "The library runs on the GPU. Give it memory from cudaMalloc"

// The last row fits any name.
static const LibraryAdvice ADVICE[] = {
    {"cublas",
     "Check the call's sizes and strides, and that the allocation's size is in bytes. cuBLAS takes "
     "matrices by columns: a leading dimension is the distance from one column to the next.",
     NEEDS_DEVICE_MEMORY ", and copy the data there. That holds for a batch's array of pointers "
                         "too, and for scalars under CUBLAS_POINTER_MODE_DEVICE."},
    {"cufft",
     "A plan's sizes count elements, and an allocation's counts bytes. The complex side of a real "
     "transform of n points has n / 2 + 1 elements. Check the plan's batch and strides too.",
     NEEDS_DEVICE_MEMORY ", and copy the data there."},
    {"curand", "The call's count is in numbers, and the allocation's size is in bytes.",
     NEEDS_DEVICE_MEMORY ". To fill host memory, use curandCreateGeneratorHost."},
    {"", "Check the call's sizes, and that the allocation's size is in bytes.",
     NEEDS_DEVICE_MEMORY "."},
};

static const LibraryAdvice *advice_for(const ApiCall *call) {
    const LibraryAdvice *advice = ADVICE;
    while (!text_starts_with(call->name, advice->prefix))
        advice++;
    return advice;
}

static const char *verb_of(const LibraryOperand *operand) {
    return operand->wire.access & OPERAND_READ ? "reads" : "writes";
}

// Takes ownership of the message. The call itself reports nothing, as a launch would not.
static void report(ApiCall *call, const LibraryOperand *operand, FindingKind kind,
                   const char *advice, char *message) {
    diagnostics_report(&call->device->diagnostics, call->site,
                       (HostMistake){kind, cudaSuccess, advice, operand->allocation},
                       text_format("%s %s %s", call->name, verb_of(operand), operand->wire.name),
                       message);
}

static cudaError_t report_pointer(ApiCall *call, const LibraryOperand *operand, const char *what,
                                  const char *advice) {
    report(call, operand, FINDING_INVALID_POINTER, advice,
           text_format("%s is given %s as %s.", call->name, what, operand->wire.name));
    return cudaErrorIllegalAddress;
}

static cudaError_t check_pointer(ApiCall *call, const LibraryOperand *operand) {
    const Allocation *allocation = operand->allocation;
    if (operand->wire.pointer == 0)
        return report_pointer(call, operand, "a null pointer",
                              "Allocate it first, and check that the allocation succeeded.");
    if (!allocation && allocations_cover(&call->device->memory.allocations, operand->wire.pointer))
        return report_pointer(call, operand, "a pointer that is in no allocation",
                              "Check the pointer's arithmetic.");
    if (!allocation)
        return report_pointer(call, operand, "a pointer to host memory",
                              advice_for(call)->host_pointer);
    if (allocation->freed)
        return report_pointer(call, operand, "memory that has been freed",
                              "Free the memory after its last use.");
    if (memory_is_device_only(allocation->kind) && allocation->device != call->context->ordinal &&
        !(call->context->peers >> allocation->device & 1))
        return report_pointer(call, operand, "memory of another device",
                              "Call cudaSetDevice first, or enable peer access.");
    return cudaSuccess;
}

static cudaError_t check_extent(ApiCall *call, const LibraryOperand *operand) {
    const WireOperand *wire = &operand->wire;
    uint64_t size = operand->allocation->size, span = wire_operand_span(wire);
    if (operand->offset > size || span > size - operand->offset) {
        report(call, operand, FINDING_OUT_OF_BOUNDS, advice_for(call)->overrun,
               text_format("%s %s %s out of bounds: it spans %" PRIu64 " elements of %" PRIu64
                           " bytes, from byte %" PRId64 " of an allocation of %" PRIu64 " bytes.",
                           call->name, verb_of(operand), wire->name, span / wire->element_bytes,
                           wire->element_bytes, (int64_t)operand->offset, size));
        return cudaErrorIllegalAddress;
    }
    if (wire->pointer % wire->element_bytes == 0)
        return cudaSuccess;
    report(call, operand, FINDING_MISALIGNED, "Offset the pointer by whole elements.",
           text_format("%s is given %s at an address that is no multiple of %" PRIu64
                       " bytes, the size of its elements.",
                       call->name, wire->name, wire->element_bytes));
    return cudaErrorMisalignedAddress;
}

// A bit for each byte that an operand spans. Its axes may interleave, and a ByteSet has to be built
// in order.
typedef struct {
    uint64_t first_chunk;
    uint64_t *masks;
} ByteMap;

static void mark(ByteMap *map, uint64_t offset, uint64_t size) {
    for (uint64_t end = offset + size; offset < end; offset += CHUNK_BYTES - offset % CHUNK_BYTES)
        map->masks[offset / CHUNK_BYTES - map->first_chunk] |=
            chunk_mask(offset % CHUNK_BYTES, end - offset);
}

static void mark_column(ByteMap *map, const WireOperand *wire, uint64_t offset, uint64_t column) {
    uint64_t size = wire->element_bytes, first = 0, end = wire->axes[0].count;
    bool has_diagonal = !(wire->triangle & TRIANGLE_NO_DIAGONAL);
    if (wire->triangle & TRIANGLE_UPPER)
        end = smaller(end, column + has_diagonal);
    if (wire->triangle & TRIANGLE_LOWER)
        first = smaller(end, column + !has_diagonal);
    uint64_t run = wire->axes[0].stride == 1 ? end - first : 1;
    for (uint64_t row = first; row < end; row += run)
        mark(map, offset + row * wire->axes[0].stride * size, run * size);
}

static ByteSet bytes_of(const LibraryOperand *operand) {
    const WireOperand *wire = &operand->wire;
    const WireAxis *axes = wire->axes;
    uint64_t first = operand->offset / CHUNK_BYTES;
    uint64_t count = (operand->offset + wire_operand_span(wire) - 1) / CHUNK_BYTES - first + 1;
    ByteMap map = {first, alloc_zeroed(count, sizeof *map.masks)};
    for (uint64_t k = 0; k < axes[3].count; k++) {
        for (uint64_t j = 0; j < axes[2].count; j++) {
            for (uint64_t i = 0; i < axes[1].count; i++) {
                uint64_t index = i * axes[1].stride + j * axes[2].stride + k * axes[3].stride;
                mark_column(&map, wire, operand->offset + index * wire->element_bytes, i);
            }
        }
    }
    ByteSet bytes = {0};
    for (uint64_t start = 0, end = 0; start < count; start = end) {
        while (end < count && map.masks[end] == map.masks[start])
            end++;
        if (map.masks[start])
            byte_set_add_run(&bytes, (ByteRun){first + start, first + end, map.masks[start]});
    }
    free(map.masks);
    return bytes;
}

// Returns how many elements it has, with repeats.
static double normalize(WireOperand *wire) {
    double elements = 1;
    wire->name[OPERAND_NAME_BYTES - 1] = '\0';
    for (char *letter = wire->name; *letter; letter++)
        *letter = isprint((unsigned char)*letter) && *letter > 0 ? *letter : '?';
    wire->element_bytes = larger(wire->element_bytes, 1);
    for (WireAxis *axis = wire->axes; axis < wire->axes + OPERAND_AXES; axis++) {
        axis->count = axis->stride ? larger(axis->count, 1) : 1;
        elements *= (double)axis->count;
    }
    return elements;
}

cudaError_t library_operand_resolve(ApiCall *call, LibraryOperand *operand) {
    const DeviceMemory *memory = &call->device->memory;
    double elements = normalize(&operand->wire);
    operand->allocation = allocations_find(&memory->allocations, operand->wire.pointer);
    if (!operand->allocation)
        operand->allocation = memory_nearest(memory, operand->wire.pointer);
    cudaError_t error = check_pointer(call, operand);
    if (error)
        return error;
    operand->offset = operand->wire.pointer - operand->allocation->address;
    error = check_extent(call, operand);
    if (!error && elements > (double)LIMIT_LIBRARY_ELEMENTS)
        return refuse(call, "%s is given more than %" PRIu64 " elements as %s", call->name,
                      LIMIT_LIBRARY_ELEMENTS, operand->wire.name);
    if (!error)
        operand->bytes = bytes_of(operand);
    return error;
}

// Consecutive bytes of a set. Start with zero.
typedef struct {
    uint64_t start, end;
} ByteRange;

// Moves to the set's next range that starts before `limit`, cut off there.
static bool next_range(const ByteSet *set, uint64_t limit, ByteRange *range) {
    range->start = byte_set_find(set, range->end, limit, true);
    range->end = byte_set_find(set, range->start, limit, false);
    return range->start < limit;
}

void library_operand_check_defined(ApiCall *call, const LibraryOperand *operand) {
    Engine *engine = call->device->engine;
    const WireOperand *wire = &operand->wire;
    uint64_t limit = operand->offset + wire_operand_span(wire);
    for (ByteRange range = {0}; next_range(&operand->bytes, limit, &range);) {
        uint64_t unset =
            engine->find_definedness(engine, operand->allocation, range.start, range.end, false);
        if (unset == range.end)
            continue;
        report(call, operand, FINDING_UNINITIALIZED_READ,
               wire->access & OPERAND_WRITE
                   ? "This output is also an input, as in a product whose beta is not 0. Set it "
                     "before the call."
                   : "Copy the input to the device before the call, and check the size of that "
                     "copy, which is in bytes.",
               text_format("%s reads element %" PRIu64 " of %s, which nothing has written.",
                           call->name, (unset - operand->offset) / wire->element_bytes,
                           wire->name));
        return;
    }
}

// Moves a part of the span between the window and the copy.
static bool move_part(Device *device, const LibraryOperand *operand, WireCommandKind kind,
                      uint64_t done, uint64_t size) {
    WireRows row = {operand->wire.copy + done, size, .count = 1};
    return tracee_command(&device->tracee, (WireCommand){kind, .rows = row});
}

bool library_operand_fetch(Device *device, const LibraryOperand *operand) {
    uint64_t span = wire_operand_span(&operand->wire);
    for (uint64_t done = 0; done < span; done += WIRE_WINDOW_BYTES) {
        uint64_t size = smaller(span - done, WIRE_WINDOW_BYTES);
        device->engine->read(device->engine, operand->allocation, operand->offset + done,
                             device->tracee.link.window, size);
        if (!move_part(device, operand, COMMAND_WRITE, done, size))
            return false;
    }
    return true;
}

bool library_operand_store(Device *device, const LibraryOperand *operand) {
    uint64_t span = wire_operand_span(&operand->wire);
    for (uint64_t done = 0; done < span; done += WIRE_WINDOW_BYTES) {
        uint64_t size = smaller(span - done, WIRE_WINDOW_BYTES), base = operand->offset + done;
        if (!move_part(device, operand, COMMAND_READ, done, size))
            return false;
        for (ByteRange range = {.end = base}; next_range(&operand->bytes, base + size, &range);)
            device->engine->write(device->engine, operand->allocation, range.start,
                                  device->tracee.link.window + (range.start - base),
                                  range.end - range.start);
    }
    return true;
}
