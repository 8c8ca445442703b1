// Lists in the reel what waited for what, for the timeline to draw as arrows. A wait for work that
// was already sure to be done gets none.
#ifndef WARPREEL_DEVICE_ORDER_WAIT_ARROWS_H
#define WARPREEL_DEVICE_ORDER_WAIT_ARROWS_H

#include "tracer/device/order/streams.h"
#include "tracer/device/tracee/call_sites.h"

// Set the first two fields; the rest starts as zero.
typedef struct {
    Streams *streams;
    Reel *reel;
    LIST(uint32_t) sites; // for each of the reel's waits: the call that asked for it, or REEL_NONE
    LIST(struct QueuedWait) queued; // for the next operation of some stream
} WaitArrows;

// Call each of these just before the function of streams.h that makes the wait.

// cudaStreamWaitEvent.
void wait_arrows_add_event(WaitArrows *arrows, const CudaStream *stream, const CudaEvent *event,
                           uint32_t site);
// An operation with this index in the reel is issued.
void wait_arrows_add_operation(WaitArrows *arrows, const CudaStream *stream, uint32_t index);
// The host waits for an event, a stream or a device.
void wait_arrows_await_event(WaitArrows *arrows, const CudaEvent *event, uint32_t site);
void wait_arrows_await_stream(WaitArrows *arrows, const CudaStream *stream, uint32_t site);
void wait_arrows_await_device(WaitArrows *arrows, uint32_t ordinal, uint32_t site);

// The stream's last operation has failed, and gets no entry in the reel.
void wait_arrows_cancel(WaitArrows *arrows, CudaStream *stream);
// Fills in the host line of every wait. It is done once, at the end, since lookups are slow.
void wait_arrows_add_host_lines(WaitArrows *arrows, CallSites *sites);
void wait_arrows_free(WaitArrows *arrows);

#endif
