// Learns what an operation wrote by comparing memory before and after it. This serves for host
// functions, which no engine runs.
#ifndef WARPREEL_DEVICE_ORDER_SNAPSHOTS_H
#define WARPREEL_DEVICE_ORDER_SNAPSHOTS_H

#include "tracer/engine/allocations.h"
#include "tracer/engine/footprint.h"

typedef struct {
    uint64_t address, size;
    uint8_t *bytes;
} Snapshot;

typedef LIST(Snapshot) Snapshots;

// Adds to `changed` the offset, plus `base`, of each byte that differs.
void snapshots_compare(ByteSet *changed, uint64_t base, const uint8_t *before, const uint8_t *after,
                       uint64_t size);
// Copies the start of an allocation that the host shares, unless the list has it or is full.
void snapshots_add(Snapshots *snapshots, const Allocation *allocation);
// Adds the bytes that have changed as writes, and leaves the list empty.
void snapshots_finish(Snapshots *snapshots, const Allocations *allocations, Footprint *footprint);
// Leaves the list empty.
void snapshots_free(Snapshots *snapshots);

#endif
