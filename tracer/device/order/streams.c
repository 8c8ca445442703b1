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
        streams->devices[i].default_stream =
            (CudaStream){.is_live = true, .ordinal = i, .index = i};
}

void streams_free(Streams *streams) {
    for (uint32_t i = 0; i < LIMIT_DEVICES + streams->created.count; i++)
        free(streams_at(streams, i)->clock.items);
    for (size_t i = 0; i < streams->events.count; i++)
        free(streams->events.items[i].clock.items);
    for (size_t i = 0; i < LIMIT_DEVICES; i++) {
        free(streams->devices[i].all.items);
        free(streams->devices[i].blocking.items);
        free(streams->devices[i].barrier.items);
    }
    free(streams->created.items);
    free(streams->events.items);
    map_free(&streams->per_thread);
}

WireHandle streams_create(Streams *streams, uint32_t ordinal, uint32_t flags, int32_t priority) {
    assert(ordinal < LIMIT_DEVICES);
    uint32_t index = (uint32_t)streams->created.count;
    if (index >= LIMIT_HANDLES)
        return 0;
    *LIST_ADD(streams->created) = (CudaStream){.is_live = true,
                                               .ordinal = ordinal,
                                               .flags = flags,
                                               .id = index + 1,
                                               .priority = priority,
                                               .index = LIMIT_DEVICES + index};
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
    CudaStream *stream = streams_find(streams, *handle);
    if (stream)
        stream->thread = thread;
    return stream;
}

void streams_destroy(CudaStream *stream) {
    stream->is_live = false;
    free(stream->clock.items);
    stream->clock = (StreamClock){0};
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

CudaStream *streams_at(Streams *streams, uint32_t index) {
    assert(index < LIMIT_DEVICES + streams->created.count);
    return index < LIMIT_DEVICES ? &streams->devices[index].default_stream
                                 : &streams->created.items[index - LIMIT_DEVICES];
}

static bool is_awaited(Streams *streams, StreamEpoch epoch) {
    return epoch.number <= streams_at(streams, epoch.stream)->awaited;
}

// All later work follows what the host has waited for, so clocks leave that out, and stay short.
static void prune(Streams *streams, StreamClock *clock) {
    size_t kept = 0;
    for (size_t i = 0; i < clock->count; i++)
        if (!is_awaited(streams, clock->items[i]))
            clock->items[kept++] = clock->items[i];
    clock->count = kept;
}

static void join(Streams *streams, StreamClock *clock, const StreamClock *other) {
    for (size_t i = 0; i < other->count; i++)
        if (!is_awaited(streams, other->items[i]))
            stream_clock_raise(clock, other->items[i]);
}

// The default stream waits for every blocking stream, and they wait for it.
static void acquire_implicit(Streams *streams, CudaStream *stream) {
    const DeviceStreams *device = &streams->devices[stream->ordinal];
    prune(streams, &stream->clock);
    join(streams, &stream->clock, &device->barrier);
    if (is_default(stream))
        join(streams, &stream->clock, &device->blocking);
    else if (is_blocking(stream))
        join(streams, &stream->clock, &device->default_stream.clock);
}

static void release_to_device(Streams *streams, const CudaStream *stream) {
    DeviceStreams *device = &streams->devices[stream->ordinal];
    join(streams, &device->all, &stream->clock);
    if (is_blocking(stream))
        join(streams, &device->blocking, &stream->clock);
}

void streams_pass(Streams *streams, CudaStream *stream) {
    acquire_implicit(streams, stream);
    release_to_device(streams, stream);
}

bool streams_wait_implicitly(const CudaStream *one, const CudaStream *other) {
    return one->ordinal == other->ordinal && is_default(one) != is_default(other) &&
           is_blocking(one) && is_blocking(other);
}

void streams_issue(Streams *streams, CudaStream *stream, StreamOperation operation) {
    acquire_implicit(streams, stream);
    operation.epoch = (StreamEpoch){stream->index, stream->last.epoch.number + 1};
    stream->last = operation;
    stream_clock_raise(&stream->clock, operation.epoch);
    release_to_device(streams, stream);
}

uint64_t streams_ordered_count(Streams *streams, const CudaStream *stream, uint32_t index) {
    return larger(stream_clock_get(&stream->clock, index), streams_at(streams, index)->awaited);
}

void streams_follow_device(Streams *streams, CudaStream *stream, uint32_t ordinal) {
    join(streams, &stream->clock, &streams->devices[ordinal].all);
}

void streams_precede_device(Streams *streams, const CudaStream *stream, uint32_t ordinal) {
    join(streams, &streams->devices[ordinal].barrier, &stream->clock);
    join(streams, &streams->devices[ordinal].all, &stream->clock);
}

void streams_signal_host(Streams *streams, CudaStream *stream) {
    acquire_implicit(streams, stream);
    for (size_t i = 0; i < stream->clock.count; i++) {
        CudaStream *earlier = streams_at(streams, stream->clock.items[i].stream);
        earlier->signalled = larger(earlier->signalled, stream->clock.items[i].number);
    }
}

static void await(Streams *streams, const StreamClock *clock) {
    for (size_t i = 0; i < clock->count; i++) {
        CudaStream *stream = streams_at(streams, clock->items[i].stream);
        stream->awaited = larger(stream->awaited, clock->items[i].number);
    }
    for (size_t i = 0; i < LIMIT_DEVICES; i++) {
        prune(streams, &streams->devices[i].all);
        prune(streams, &streams->devices[i].blocking);
        prune(streams, &streams->devices[i].barrier);
    }
    streams->wait_count++;
}

void streams_await_ready(Streams *streams, CudaStream *stream) {
    acquire_implicit(streams, stream);
    await(streams, &stream->clock);
}

void streams_await_stream(Streams *streams, CudaStream *stream) {
    if (is_default(stream))
        acquire_implicit(streams, stream);
    await(streams, &stream->clock);
}

void streams_await_event(Streams *streams, CudaEvent *event) {
    event->is_used = true;
    await(streams, &event->clock);
}

void streams_await_device(Streams *streams, uint32_t ordinal) {
    await(streams, &streams->devices[ordinal].all);
}

static bool may_be_running(Streams *streams, StreamEpoch epoch) {
    const CudaStream *stream = streams_at(streams, epoch.stream);
    bool is_staged = stream->last.is_staged && epoch.number == stream->last.epoch.number;
    return !is_staged && epoch.number > larger(stream->awaited, stream->signalled);
}

const StreamOperation *streams_unawaited(Streams *streams, uint32_t thread) {
    const StreamOperation *found = NULL;
    for (size_t ordinal = 0; ordinal < LIMIT_DEVICES; ordinal++) {
        const StreamClock *all = &streams->devices[ordinal].all;
        for (size_t i = 0; i < all->count; i++) {
            const StreamOperation *last = &streams_at(streams, all->items[i].stream)->last;
            if (last->thread == thread && may_be_running(streams, last->epoch) &&
                (!found || last->launch != REEL_NONE))
                found = last;
        }
    }
    return found;
}

bool streams_event_is_awaited(Streams *streams, const CudaEvent *event) {
    for (size_t i = 0; i < event->clock.count; i++)
        if (may_be_running(streams, event->clock.items[i]))
            return false;
    return true;
}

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
    if (event->is_recorded && !event->is_used && event->follows.epoch.stream != stream->index)
        streams_at(streams, event->follows.epoch.stream)->replaced_record =
            event->follows.epoch.number;
    event->follows = stream->last;
    event->follows.epoch.stream = stream->index;
    event->is_used = false;
    event->is_recorded = true;
    event->time_ns = streams_ready_ns(streams, stream);
    streams_enqueue(streams, stream, event->time_ns);
    streams_pass(streams, stream);
    event->clock.count = 0;
    join(streams, &event->clock, &stream->clock);
}

void streams_wait_event(Streams *streams, CudaStream *stream, CudaEvent *event) {
    event->is_used = true;
    stream->waited_too_soon |= !event->is_recorded;
    stream->last_awaited_stream = event->is_recorded ? event->follows.epoch.stream + 1 : 0;
    acquire_implicit(streams, stream);
    join(streams, &stream->clock, &event->clock);
    release_to_device(streams, stream);
    streams_enqueue(streams, stream, event->time_ns);
}

void streams_host_wait(Streams *streams, uint64_t until_ns) {
    streams->host_ns = larger(streams->host_ns, until_ns);
}
