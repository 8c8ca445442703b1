// The simulated clock. It is a model of what can overlap, and no forecast of a real GPU's times.
//
// Work starts when the host has asked for it, its stream is free, and the part of the device that
// does it is free: one copier for each direction, and the multiprocessors. Host code between calls
// takes no time, so a run always gives the same timeline. On a real GPU each piece of work lasts as
// long as it was measured to, and only its place comes from here.
#include "tracer/device/api/state.h"

#include <stdlib.h>

static bool is_default(const Device *device, const CudaStream *stream) {
    return stream == &device->contexts[stream->ordinal].default_stream;
}

static bool is_blocking(const CudaStream *stream) {
    return (stream->flags & cudaStreamNonBlocking) == 0;
}

// The default stream waits for every blocking stream, and they wait for it.
uint64_t clock_ready(const Device *device, const CudaStream *stream) {
    const DeviceContext *context = &device->contexts[stream->ordinal];
    uint64_t ready_ns = larger(device->host_ns, stream->end_ns);
    if (is_default(device, stream))
        return larger(ready_ns, context->blocking_ns);
    return is_blocking(stream) ? larger(ready_ns, context->default_stream.end_ns) : ready_ns;
}

void clock_hold(Device *device, CudaStream *stream, uint64_t until_ns) {
    DeviceContext *context = &device->contexts[stream->ordinal];
    stream->end_ns = larger(stream->end_ns, until_ns);
    context->idle_ns = larger(context->idle_ns, until_ns);
    if (is_blocking(stream))
        context->blocking_ns = larger(context->blocking_ns, until_ns);
}

static uint64_t issue(Device *device, const CudaStream *stream) {
    device->host_ns += device->model->host.issue_ns;
    return clock_ready(device, stream);
}

static uint64_t record(ApiCall *call, CudaStream *stream, ReelOperation operation) {
    Device *device = call->device;
    operation.device = stream->ordinal;
    operation.stream = stream->id;
    operation.host = (ReelLocation){REEL_NONE, 0};
    if (device->reel->operations.count < LIMIT_OPERATIONS) {
        *LIST_ADD(device->reel->operations) = operation;
        *LIST_ADD(device->operation_sites) = call->site;
    } else {
        device->reel->operations_omitted++;
    }
    clock_hold(device, stream, operation.end_ns);
    return operation.end_ns;
}

uint64_t clock_copy(ApiCall *call, CudaStream *stream, OperationKind kind, uint64_t bytes,
                    bool is_pinned) {
    uint64_t *copier_ns = &call->device->contexts[stream->ordinal].copier_ns[kind];
    uint64_t start_ns = larger(issue(call->device, stream), *copier_ns);
    Engine *engine = call->device->engine;
    *copier_ns =
        start_ns + (engine->hardware ? engine->hardware->take_copy_time(engine)
                                     : model_copy_ns(call->device->model, kind, bytes, is_pinned));
    return record(call, stream,
                  (ReelOperation){.kind = kind,
                                  .start_ns = start_ns,
                                  .end_ns = *copier_ns,
                                  .bytes = bytes,
                                  .launch = REEL_NONE});
}

static int by_time(const void *one, const void *other) {
    uint64_t first = *(const uint64_t *)one;
    uint64_t second = *(const uint64_t *)other;
    return (first > second) - (first < second);
}

// A kernel takes a multiprocessor for each block, up to all of them, so only small ones overlap.
// Those of a real GPU are taken in as many equal shares as the simulated one has.
uint64_t clock_launch(ApiCall *call, CudaStream *stream, uint64_t blocks, LaunchResult result) {
    uint64_t *free_ns = call->device->contexts[stream->ordinal].multiprocessor_ns;
    uint64_t count = properties_multiprocessors(call->device);
    uint64_t shares = call->device->model->sm_count;
    uint64_t taken = (smaller(blocks, count) * shares + count - 1) / count;
    qsort(free_ns, shares, sizeof *free_ns, by_time);
    uint64_t start_ns = larger(issue(call->device, stream), free_ns[taken - 1]);
    uint64_t end_ns = start_ns + larger(result.duration_ns, 1);
    for (uint64_t i = 0; i < taken; i++)
        free_ns[i] = end_ns;
    return record(call, stream,
                  (ReelOperation){.kind = OPERATION_LAUNCH,
                                  .start_ns = start_ns,
                                  .end_ns = end_ns,
                                  .launch = result.index});
}
