// Host code that touches managed or pinned memory while work on it may be running.
#ifndef WARPREEL_DEVICE_API_HOST_ACCESS_H
#define WARPREEL_DEVICE_API_HOST_ACCESS_H

#include "tracer/device/api/call.h"
#include "tracer/device/order/snapshots.h"

// Zero is the start.
typedef struct {
    uint32_t thread_count; // of the host threads that have made a call
    uint32_t steps;        // instructions that were let through a guarded page one at a time
    uint32_t stray_faults; // in a row, on pages that no work uses
    Map snapshots_by_site; // how many calls from each have had snapshots taken
    Snapshots snapshots;   // from the start of the host function that is running
    Snapshots edges;       // of registered memory, from the end of the last call
} HostAccesses;

// Call these around each request. The second guards the work that the host has not waited for.
void host_access_begin_call(const ApiCall *call, const WireRequest *request);
void host_access_end_call(Device *device, const WireRequest *request);
void host_access_free(Device *device);

#endif
