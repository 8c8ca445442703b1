// Streams and events, and CUDA's rules for what waits for what.
//
// All work has already run by the time it is put in a stream, so a stream keeps only the simulated
// time at which its work ends. Every wait between streams, events and the host goes through here.
#ifndef WARPREEL_DEVICE_ORDER_STREAMS_H
#define WARPREEL_DEVICE_ORDER_STREAMS_H

#include "tracer/base/alloc.h"
#include "tracer/base/bounds.h"
#include "tracer/base/map.h"
#include "tracer/wire/requests.h"

typedef struct {
    bool is_live;
    uint32_t ordinal; // of its device
    uint32_t flags;
    uint32_t id; // in the reel; 0 for a default stream
    int32_t priority;
    uint64_t end_ns;    // when its work so far ends
    uint64_t polled_ns; // the end for which a query has already returned cudaErrorNotReady
} CudaStream;

typedef struct {
    bool is_live, is_recorded;
    uint32_t ordinal, flags;
    uint64_t time_ns, polled_ns;
} CudaEvent;

typedef struct {
    CudaStream default_stream;
    uint64_t idle_ns;     // when all work so far on this device ends
    uint64_t blocking_ns; // the same, for the streams that the default stream waits for
} DeviceStreams;

typedef struct {
    uint64_t host_ns; // the host's own clock
    DeviceStreams devices[LIMIT_DEVICES];
    LIST(CudaStream) created;
    Map per_thread; // from a host thread and device, to the handle of their cudaStreamPerThread
    LIST(CudaEvent) events;
} Streams;

void streams_init(Streams *streams);
void streams_free(Streams *streams);

// Each returns a handle that is never reused, or 0 past LIMIT_HANDLES. Creating a stream or event
// moves the others in memory.
WireHandle streams_create(Streams *streams, uint32_t ordinal, uint32_t flags, int32_t priority);
WireHandle streams_create_event(Streams *streams, uint32_t ordinal, uint32_t flags);
// Each returns NULL unless the handle was created and has not been destroyed.
CudaStream *streams_find(const Streams *streams, WireHandle handle);
CudaEvent *streams_find_event(const Streams *streams, WireHandle handle);
// The thread's cudaStreamPerThread, which is created on first use. NULL past LIMIT_HANDLES.
CudaStream *streams_per_thread(Streams *streams, uint32_t thread, uint32_t ordinal);
// Destroys the streams and events of one device.
void streams_reset_device(Streams *streams, uint32_t ordinal);

// When work that is put in the stream now could start.
uint64_t streams_ready_ns(const Streams *streams, const CudaStream *stream);
// When a synchronization with the stream returns.
uint64_t streams_done_ns(const Streams *streams, const CudaStream *stream);
// Adds work, or a wait, that keeps the stream busy until then.
void streams_enqueue(Streams *streams, CudaStream *stream, uint64_t end_ns);
void streams_record_event(Streams *streams, CudaStream *stream, CudaEvent *event);
void streams_wait_event(Streams *streams, CudaStream *stream, const CudaEvent *event);
void streams_host_wait(Streams *streams, uint64_t until_ns);

#endif
