// Streams and events. Their work has always been done already; they keep its simulated times.
#include "tracer/device/api/state.h"

static cudaError_t refuse_more(ApiCall *call, const char *things) {
    return refuse(call, "the program has made more than %d %s", LIMIT_HANDLES, things);
}

// Gives its handle, or 0 past the limit.
static uint64_t add_stream(ApiCall *call, uint32_t flags, int32_t priority) {
    Device *device = call->device;
    if (device->streams.count >= LIMIT_HANDLES) {
        refuse_more(call, "streams");
        return 0;
    }
    uint32_t number = (uint32_t)device->streams.count + 1;
    *LIST_ADD(device->streams) = (CudaStream){.is_live = true,
                                              .ordinal = call->context->ordinal,
                                              .flags = flags,
                                              .id = number,
                                              .priority = priority};
    return FIRST_STREAM + number - 1;
}

static CudaStream *find_made(const Device *device, uint64_t handle) {
    uint64_t index = handle - FIRST_STREAM;
    CudaStream *stream = index < device->streams.count ? &device->streams.items[index] : NULL;
    return stream && stream->is_live ? stream : NULL;
}

CudaStream *stream_find(ApiCall *call, uint64_t handle) {
    Device *device = call->device;
    if (handle == 0 || handle == (uintptr_t)cudaStreamLegacy)
        return &call->context->default_stream;
    if (handle != (uintptr_t)cudaStreamPerThread)
        return find_made(device, handle);
    uint64_t key = (uint64_t)call->thread * LIMIT_DEVICES + call->context->ordinal;
    uint64_t *own = map_insert(&device->thread_streams, key);
    if (!find_made(device, *own))
        *own = add_stream(call, cudaStreamDefault, 0);
    return find_made(device, *own);
}

static CudaEvent *find_event(const Device *device, uint64_t handle) {
    uint64_t index = handle - FIRST_EVENT;
    CudaEvent *event = index < device->events.count ? &device->events.items[index] : NULL;
    return event && event->is_live ? event : NULL;
}

void streams_end_gpu(Device *device, const DeviceContext *context) {
    for (size_t i = 0; i < device->streams.count; i++)
        device->streams.items[i].is_live &= device->streams.items[i].ordinal != context->ordinal;
    for (size_t i = 0; i < device->events.count; i++)
        device->events.items[i].is_live &= device->events.items[i].ordinal != context->ordinal;
}

cudaError_t serve_stream_create(ApiCall *call, const WireStreamCreate *args) {
    int64_t priority = args->priority;
    if (args->flags > cudaStreamNonBlocking)
        return cudaErrorInvalidValue;
    priority = priority < WIRE_GREATEST_PRIORITY ? WIRE_GREATEST_PRIORITY : priority;
    uint64_t handle = add_stream(call, (uint32_t)args->flags, priority > 0 ? 0 : (int32_t)priority);
    return store_u64(call, args->result, handle);
}

cudaError_t serve_stream_destroy(ApiCall *call, const WireStream *args) {
    CudaStream *stream = find_made(call->device, args->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    stream->is_live = false;
    return cudaSuccess;
}

cudaError_t serve_stream_attribute(ApiCall *call, const WireStreamAttribute *args) {
    const CudaStream *stream = stream_find(call, args->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    switch (args->attribute) {
    case STREAM_FLAGS:
        return store_int(call, args->result, stream->flags);
    case STREAM_PRIORITY:
        return store_int(call, args->result, stream->priority);
    case STREAM_DEVICE:
        return store_int(call, args->result, stream->ordinal);
    default:
        return store_u64(call, args->result, stream->id);
    }
}

// A blocking stream holds up the default one, but not the other way round until it has work.
static uint64_t done_ns(const Device *device, const CudaStream *stream) {
    return stream->id == 0 ? clock_ready(device, stream) : stream->end_ns;
}

// Host code takes no simulated time, so a loop that polls would never see the work end. The first
// look at unfinished work finds it so, and the second waits for it.
static cudaError_t look_at(Device *device, uint32_t context, uint64_t end_ns, uint64_t *polled_ns) {
    if (end_ns <= device->host_ns || end_ns == *polled_ns)
        return context_wait(device, &device->contexts[context], end_ns);
    *polled_ns = end_ns;
    return cudaErrorNotReady;
}

cudaError_t serve_stream_synchronize(ApiCall *call, const WireStream *args) {
    Device *device = call->device;
    const CudaStream *stream = stream_find(call, args->stream);
    return stream
               ? context_wait(device, &device->contexts[stream->ordinal], done_ns(device, stream))
               : cudaErrorInvalidResourceHandle;
}

cudaError_t serve_stream_query(ApiCall *call, const WireStream *args) {
    Device *device = call->device;
    CudaStream *stream = stream_find(call, args->stream);
    return stream ? look_at(device, stream->ordinal, done_ns(device, stream), &stream->polled_ns)
                  : cudaErrorInvalidResourceHandle;
}

cudaError_t serve_stream_wait_event(ApiCall *call, const WireStreamEvent *args) {
    CudaStream *stream = stream_find(call, args->stream);
    const CudaEvent *event = find_event(call->device, args->event);
    if (!stream || !event)
        return cudaErrorInvalidResourceHandle;
    clock_hold(call->device, stream, event->time_ns);
    return cudaSuccess;
}

// A callback sees the stream's work done, but the calling thread has not waited for it.
cudaError_t serve_stream_callback(ApiCall *call, const WireStream *args) {
    const CudaStream *stream = stream_find(call, args->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    in_flight_land(call->device, clock_ready(call->device, stream));
    return context_wait(call->device, &call->device->contexts[stream->ordinal], 0);
}

cudaError_t serve_event_create(ApiCall *call, const WireEventCreate *args) {
    Device *device = call->device;
    uint64_t flags = args->flags;
    if (flags > (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess))
        return cudaErrorInvalidValue;
    if (device->events.count >= LIMIT_HANDLES)
        return refuse_more(call, "events");
    *LIST_ADD(device->events) =
        (CudaEvent){.is_live = true, .ordinal = call->context->ordinal, .flags = (uint32_t)flags};
    return store_u64(call, args->result, FIRST_EVENT + device->events.count - 1);
}

cudaError_t serve_event_destroy(ApiCall *call, const WireEvent *args) {
    CudaEvent *event = find_event(call->device, args->event);
    if (!event)
        return cudaErrorInvalidResourceHandle;
    event->is_live = false;
    return cudaSuccess;
}

cudaError_t serve_event_record(ApiCall *call, const WireStreamEvent *args) {
    CudaEvent *event = find_event(call->device, args->event);
    CudaStream *stream = stream_find(call, args->stream);
    if (!event || !stream || event->ordinal != stream->ordinal)
        return cudaErrorInvalidResourceHandle;
    event->is_recorded = true;
    event->time_ns = clock_ready(call->device, stream);
    clock_hold(call->device, stream, event->time_ns);
    return cudaSuccess;
}

cudaError_t serve_event_synchronize(ApiCall *call, const WireEvent *args) {
    Device *device = call->device;
    const CudaEvent *event = find_event(device, args->event);
    return event ? context_wait(device, &device->contexts[event->ordinal], event->time_ns)
                 : cudaErrorInvalidResourceHandle;
}

cudaError_t serve_event_query(ApiCall *call, const WireEvent *args) {
    CudaEvent *event = find_event(call->device, args->event);
    return event ? look_at(call->device, event->ordinal, event->time_ns, &event->polled_ns)
                 : cudaErrorInvalidResourceHandle;
}

static bool has_time(const CudaEvent *event) {
    return event && event->is_recorded && (event->flags & cudaEventDisableTiming) == 0;
}

cudaError_t serve_event_elapsed(ApiCall *call, const WireEventElapsed *args) {
    Device *device = call->device;
    const CudaEvent *start = find_event(device, args->start);
    const CudaEvent *end = find_event(device, args->end);
    if (!has_time(start) || !has_time(end) || start->ordinal != end->ordinal)
        return note_failure(call, cudaErrorInvalidResourceHandle,
                            "both events must have been created with timing, and recorded, on one "
                            "device");
    // On a GPU this depends on how long the host took to get here, so the answer is given anyway.
    if (larger(start->time_ns, end->time_ns) > device->host_ns)
        reel_note(device->reel,
                  "cudaEventElapsedTime is called without waiting for its events, so on a GPU it "
                  "can fail with cudaErrorNotReady. Call cudaEventSynchronize on the later one.");
    if (!device->reel->measured_times)
        reel_note(device->reel,
                  "Times from cudaEventElapsedTime come from a simple model, not from a GPU.");
    float milliseconds = (float)((double)(int64_t)(end->time_ns - start->time_ns) / 1e6);
    return store_result(call, args->result, &milliseconds, sizeof milliseconds);
}
