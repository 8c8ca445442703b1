#include "tracer/device/order/wait_arrows.h"

#include "tracer/base/numbers.h"

#include <stdlib.h>

typedef struct QueuedWait {
    uint32_t stream, from, site;
} QueuedWait;

// So many streams' waits for an event can be without a next operation at once.
enum { QUEUED_WAITS = 256 };

static void add(WaitArrows *arrows, ReelWait wait, uint32_t site) {
    if (wait.from == REEL_NONE || arrows->reel->waits.count >= LIMIT_OPERATIONS)
        return;
    wait.host = (ReelLocation){REEL_NONE, 0};
    *LIST_ADD(arrows->reel->waits) = wait;
    *LIST_ADD(arrows->sites) = site;
}

// Whether the operation comes before the stream's work so far, or with NULL before the host's.
static bool is_ordered(WaitArrows *arrows, const CudaStream *stream, StreamEpoch epoch) {
    return epoch.number <= (stream ? streams_ordered_count(arrows->streams, stream, epoch.stream)
                                   : streams_at(arrows->streams, epoch.stream)->awaited);
}

void wait_arrows_add_event(WaitArrows *arrows, const CudaStream *stream, const CudaEvent *event,
                           uint32_t site) {
    if (!is_ordered(arrows, stream, event->follows.epoch) && arrows->queued.count < QUEUED_WAITS)
        *LIST_ADD(arrows->queued) = (QueuedWait){stream->index, event->follows.index, site};
}

static void add_implicit(WaitArrows *arrows, const CudaStream *stream, const CudaStream *other,
                         uint32_t index) {
    if (streams_wait_implicitly(stream, other) && !is_ordered(arrows, stream, other->last.epoch))
        add(arrows, (ReelWait){.from = other->last.index, .to = index}, REEL_NONE);
}

void wait_arrows_add_operation(WaitArrows *arrows, const CudaStream *stream, uint32_t index) {
    if (index == REEL_NONE)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < arrows->queued.count; i++) {
        QueuedWait wait = arrows->queued.items[i];
        if (wait.stream == stream->index)
            add(arrows, (ReelWait){.from = wait.from, .to = index}, wait.site);
        else
            arrows->queued.items[kept++] = wait;
    }
    arrows->queued.count = kept;
    const DeviceStreams *device = &arrows->streams->devices[stream->ordinal];
    add_implicit(arrows, stream, &device->default_stream, index);
    for (size_t i = 0; stream->id == 0 && i < device->blocking.count; i++)
        add_implicit(arrows, stream, streams_at(arrows->streams, device->blocking.items[i].stream),
                     index);
}

static void add_host(WaitArrows *arrows, const StreamOperation *awaited, uint64_t end_ns,
                     uint32_t site) {
    uint64_t host_ns = larger(end_ns, arrows->streams->host_ns);
    if (!is_ordered(arrows, NULL, awaited->epoch) && !awaited->is_staged)
        add(arrows, (ReelWait){.from = awaited->index, .to = REEL_NONE, .host_ns = host_ns}, site);
}

void wait_arrows_await_event(WaitArrows *arrows, const CudaEvent *event, uint32_t site) {
    add_host(arrows, &event->follows, event->time_ns, site);
}

void wait_arrows_await_stream(WaitArrows *arrows, const CudaStream *stream, uint32_t site) {
    uint64_t end_ns = streams_done_ns(arrows->streams, stream);
    const StreamClock *blocking = &arrows->streams->devices[stream->ordinal].blocking;
    add_host(arrows, &stream->last, end_ns, site);
    for (size_t i = 0; stream->id == 0 && i < blocking->count; i++) {
        const CudaStream *other = streams_at(arrows->streams, blocking->items[i].stream);
        if (streams_wait_implicitly(stream, other))
            add_host(arrows, &other->last, end_ns, site);
    }
}

void wait_arrows_await_device(WaitArrows *arrows, uint32_t ordinal, uint32_t site) {
    const DeviceStreams *device = &arrows->streams->devices[ordinal];
    for (size_t i = 0; i < device->all.count; i++) {
        const CudaStream *stream = streams_at(arrows->streams, device->all.items[i].stream);
        if (stream->ordinal == ordinal)
            add_host(arrows, &stream->last, device->idle_ns, site);
    }
}

void wait_arrows_cancel(WaitArrows *arrows, CudaStream *stream) {
    Reel *reel = arrows->reel;
    while (stream->last.index != REEL_NONE && reel->waits.count > 0 &&
           reel->waits.items[reel->waits.count - 1].to == stream->last.index)
        arrows->sites.count = --reel->waits.count;
    stream->last.index = REEL_NONE;
}

void wait_arrows_add_host_lines(WaitArrows *arrows, CallSites *sites) {
    for (size_t i = 0; i < arrows->sites.count; i++)
        arrows->reel->waits.items[i].host = call_sites_locate(sites, arrows->sites.items[i]);
}

void wait_arrows_free(WaitArrows *arrows) {
    free(arrows->sites.items);
    free(arrows->queued.items);
}
