#include "tracer/device/order/streams.h"

#include "tracer/base/numbers.h"
#include "tracer/include/clang/warpreel_cuda_types.h"

#include <assert.h>
#include <stdlib.h>

// Handles count up from these, so that one kind is never mistaken for another.
#define FIRST_STREAM 0x1f1000000000U
#define FIRST_EVENT 0x1f2000000000U

void streams_init(Streams *streams) {
    *streams = (Streams){0};
    for (uint32_t i = 0; i < LIMIT_DEVICES; i++)
        streams->devices[i].default_stream = (CudaStream){.is_live = true, .ordinal = i};
}

void streams_free(Streams *streams) {
    free(streams->created.items);
    free(streams->events.items);
    map_free(&streams->per_thread);
}

WireHandle streams_create(Streams *streams, uint32_t ordinal, uint32_t flags, int32_t priority) {
    assert(ordinal < LIMIT_DEVICES);
    uint32_t index = (uint32_t)streams->created.count;
    if (index >= LIMIT_HANDLES)
        return 0;
    *LIST_ADD(streams->created) = (CudaStream){
        .is_live = true, .ordinal = ordinal, .flags = flags, .id = index + 1, .priority = priority};
    return FIRST_STREAM + index;
}

WireHandle streams_create_event(Streams *streams, uint32_t ordinal, uint32_t flags) {
    assert(ordinal < LIMIT_DEVICES);
    if (streams->events.count >= LIMIT_HANDLES)
        return 0;
    *LIST_ADD(streams->events) = (CudaEvent){.is_live = true, .ordinal = ordinal, .flags = flags};
    return FIRST_EVENT + streams->events.count - 1;
}

CudaStream *streams_find(const Streams *streams, WireHandle handle) {
    uint64_t index = handle - FIRST_STREAM;
    CudaStream *stream = index < streams->created.count ? &streams->created.items[index] : NULL;
    return stream && stream->is_live ? stream : NULL;
}

CudaEvent *streams_find_event(const Streams *streams, WireHandle handle) {
    uint64_t index = handle - FIRST_EVENT;
    CudaEvent *event = index < streams->events.count ? &streams->events.items[index] : NULL;
    return event && event->is_live ? event : NULL;
}

CudaStream *streams_per_thread(Streams *streams, uint32_t thread, uint32_t ordinal) {
    uint64_t *handle = map_insert(&streams->per_thread, (uint64_t)thread * LIMIT_DEVICES + ordinal);
    if (!streams_find(streams, *handle))
        *handle = streams_create(streams, ordinal, cudaStreamDefault, 0);
    return streams_find(streams, *handle);
}

void streams_reset_device(Streams *streams, uint32_t ordinal) {
    for (size_t i = 0; i < streams->created.count; i++)
        streams->created.items[i].is_live &= streams->created.items[i].ordinal != ordinal;
    for (size_t i = 0; i < streams->events.count; i++)
        streams->events.items[i].is_live &= streams->events.items[i].ordinal != ordinal;
}

static bool is_default(const CudaStream *stream) {
    return stream->id == 0;
}

static bool is_blocking(const CudaStream *stream) {
    return (stream->flags & cudaStreamNonBlocking) == 0;
}

// The default stream waits for every blocking stream, and they wait for it.
uint64_t streams_ready_ns(const Streams *streams, const CudaStream *stream) {
    const DeviceStreams *device = &streams->devices[stream->ordinal];
    uint64_t ready_ns = larger(streams->host_ns, stream->end_ns);
    if (is_default(stream))
        return larger(ready_ns, device->blocking_ns);
    return is_blocking(stream) ? larger(ready_ns, device->default_stream.end_ns) : ready_ns;
}

// Waiting for the default stream also waits for the blocking streams. Waiting for one of those
// covers only its own work.
uint64_t streams_done_ns(const Streams *streams, const CudaStream *stream) {
    return is_default(stream) ? streams_ready_ns(streams, stream) : stream->end_ns;
}

void streams_enqueue(Streams *streams, CudaStream *stream, uint64_t end_ns) {
    assert(stream->is_live);
    DeviceStreams *device = &streams->devices[stream->ordinal];
    stream->end_ns = larger(stream->end_ns, end_ns);
    device->idle_ns = larger(device->idle_ns, end_ns);
    if (is_blocking(stream))
        device->blocking_ns = larger(device->blocking_ns, end_ns);
}

void streams_record_event(Streams *streams, CudaStream *stream, CudaEvent *event) {
    assert(event->ordinal == stream->ordinal);
    event->is_recorded = true;
    event->time_ns = streams_ready_ns(streams, stream);
    streams_enqueue(streams, stream, event->time_ns);
}

void streams_wait_event(Streams *streams, CudaStream *stream, const CudaEvent *event) {
    streams_enqueue(streams, stream, event->time_ns);
}

void streams_host_wait(Streams *streams, uint64_t until_ns) {
    streams->host_ns = larger(streams->host_ns, until_ns);
}
