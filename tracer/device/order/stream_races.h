// Finds two operations, or an operation and host code, that touch the same byte with no order
// between them, where one writes and they are not both atomic.
//
// It remembers the footprint of each operation until the host has waited for it. Meanwhile a
// PageGuard makes host code fault on its pages.
#ifndef WARPREEL_DEVICE_ORDER_STREAM_RACES_H
#define WARPREEL_DEVICE_ORDER_STREAM_RACES_H

#include "tracer/device/order/page_guard.h"
#include "tracer/device/order/race_report.h"

// Set the first five fields; the rest starts as zero.
typedef struct {
    bool is_enabled;
    Streams *streams;
    const Allocations *allocations;
    RaceReporter reporter;
    PageGuard guard;
    Map history_by_address; // to a History pointer, or 0
    LIST(struct History *) histories;
    uint64_t wait_count; // of the streams, when awaited operations were last dropped
} StreamRaces;

// Whether the stream's last operation, making this use, would race with anything.
bool stream_races_would_race(StreamRaces *races, const CudaStream *stream, const MemoryUse *use);
// Checks and remembers the footprint of the stream's last operation.
void stream_races_add(StreamRaces *races, const CudaStream *stream, const Footprint *footprint);

typedef struct {
    const Allocation *allocation;
    uint64_t offset, size; // within the allocation; the size is not 0
    bool is_write;
    uint32_t site;
    const char *lab_array; // its name, if the grader reads it after the lab's function; else NULL
    bool is_before_site;   // the site is only the first call after the access
} HostAccess;

bool stream_races_host_would_race(StreamRaces *races, HostAccess access);
// Adds a finding, and returns true, if the access races.
bool stream_races_check_host(StreamRaces *races, HostAccess access);

// Drops the operations that the host has waited for.
void stream_races_retire(StreamRaces *races);
// Call it before the allocation is released.
void stream_races_forget(StreamRaces *races, const Allocation *allocation);
void stream_races_free(StreamRaces *races);

#endif
