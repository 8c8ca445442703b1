#include "tracer/device/api/copy_order.h"

#include "tracer/device/api/state.h"

#include <stdlib.h>

// An endpoint has no allocation for registered memory, since the program holds its bytes.
static const Allocation *allocation_of(const Device *device, const CopyEndpoint *endpoint) {
    return endpoint->allocation ? endpoint->allocation
                                : allocations_find(&device->memory.allocations, endpoint->address);
}

// A box may run on past registered memory.
static void add_use(CopyOrder *order, const CopyEndpoint *endpoint, CopyBox box, TouchMode mode) {
    const Allocation *allocation = allocation_of(order->device, endpoint);
    if (!allocation)
        return;
    MemoryUse *use = LIST_ADD(order->footprint.uses);
    *use = (MemoryUse){.address = allocation->address, .mode = mode};
    for (uint64_t z = 0; z < box.depth; z++) {
        for (uint64_t y = 0; y < box.height; y++) {
            uint64_t offset =
                endpoint->address - allocation->address + z * endpoint->slice + y * endpoint->pitch;
            if (offset >= allocation->size)
                return;
            byte_set_add_range(&use->bytes, offset, smaller(box.width, allocation->size - offset));
        }
    }
}

// The destination, from the first byte that is written to the last. The caller frees it.
static uint8_t *read_destination(const CopyOrder *order) {
    const ByteSet *bytes = &order->footprint.uses.items[0].bytes;
    uint64_t first = byte_set_first(bytes), size = byte_set_last(bytes) - first + 1;
    uint8_t *copy = alloc_zeroed(size, 1);
    order->device->engine->read(order->device->engine, order->destination, first, copy, size);
    return copy;
}

// An asynchronous copy to pageable memory only "might" wait, by the newer manuals, but it always
// has. Older ones also say that cudaMemset waits for managed memory. Both are taken as waits.
static bool host_waits(const CopyEndpoint *to, const CopyEndpoint *from, bool is_async) {
    if (!from)
        return !is_async && !copy_is_device_only(to);
    if (copy_is_device_only(to))
        return !is_async && !from->is_pageable && !copy_is_device_only(from);
    bool is_managed = (to->allocation && to->allocation->kind == MEMORY_MANAGED) ||
                      (from->allocation && from->allocation->kind == MEMORY_MANAGED);
    bool is_on_host = !copy_is_device_only(from) && !is_managed;
    return !is_async || to->is_pageable || from->is_pageable || is_on_host;
}

// A copy between devices in a default stream is ordered with all work on both, and on its own.
static void issue_between_devices(Device *device, CudaStream *stream, StreamOperation operation,
                                  uint32_t one, uint32_t other) {
    const uint32_t ordinals[] = {one, other, stream->ordinal};
    for (size_t i = 0; i < COUNT_OF(ordinals); i++)
        streams_follow_device(&device->streams, stream, ordinals[i]);
    issue_operation(device, stream, operation);
    for (size_t i = 0; i < COUNT_OF(ordinals); i++)
        streams_precede_device(&device->streams, stream, ordinals[i]);
}

static void issue(ApiCall *call, CudaStream *stream, const CopyEndpoint *to,
                  const CopyEndpoint *from, bool is_async) {
    Device *device = call->device;
    StreamOperation operation =
        describe_operation(call, from ? "copy" : "memset", timeline_next_index(&device->timeline));
    bool is_upload = from && copy_is_device_only(to);
    operation.is_staged = is_upload && from->is_pageable && !is_async;
    if (operation.is_staged)
        streams_await_ready(&device->streams, stream);
    if (is_upload && copy_is_device_only(from) && (stream->id == 0 || !is_async) &&
        to->allocation->device != from->allocation->device)
        issue_between_devices(device, stream, operation, to->allocation->device,
                              from->allocation->device);
    else
        issue_operation(device, stream, operation);
}

CopyOrder copy_order_begin(ApiCall *call, CudaStream *stream, const CopyEndpoint *to,
                           const CopyEndpoint *from, CopyBox box, bool is_async) {
    Device *device = call->device;
    CopyOrder order = {device, stream, .host_waits = host_waits(to, from, is_async)};
    issue(call, stream, to, from, is_async);
    if (!device->races.is_enabled)
        return order;
    order.destination = allocation_of(device, to);
    add_use(&order, to, box, TOUCH_WRITE);
    if (from)
        add_use(&order, from, box, TOUCH_READ);
    if (to->allocation &&
        stream_races_would_race(&device->races, stream, &order.footprint.uses.items[0]))
        order.before = read_destination(&order);
    return order;
}

static ByteSet changed_bytes(const CopyOrder *order) {
    const ByteSet *bytes = &order->footprint.uses.items[0].bytes;
    if (!order->before)
        return byte_set_copy(bytes);
    ByteSet changed = {0};
    uint8_t *after = read_destination(order);
    uint64_t first = byte_set_first(bytes);
    snapshots_compare(&changed, first, order->before, after, byte_set_last(bytes) - first + 1);
    free(after);
    return changed;
}

void copy_order_end(CopyOrder *order, bool has_succeeded) {
    if (order->destination)
        order->footprint.uses.items[0].changed = changed_bytes(order);
    if (has_succeeded)
        stream_races_add(&order->device->races, order->stream, &order->footprint);
    else
        wait_arrows_cancel(&order->device->arrows, order->stream);
    if (order->host_waits)
        streams_await_stream(&order->device->streams, order->stream);
    footprint_free(&order->footprint);
    free(order->before);
}
