#include "tracer/device/order/snapshots.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"

#include <stdlib.h>
#include <string.h>

void snapshots_compare(ByteSet *changed, uint64_t base, const uint8_t *before, const uint8_t *after,
                       uint64_t size) {
    for (uint64_t start = 0; start < size; start += CHUNK_BYTES) {
        uint64_t end = smaller(start + CHUNK_BYTES, size);
        if (memcmp(before + start, after + start, end - start) == 0)
            continue;
        for (uint64_t i = start; i < end; i++)
            if (before[i] != after[i])
                byte_set_add_range(changed, base + i, 1);
    }
}

void snapshots_add(Snapshots *snapshots, const Allocation *allocation) {
    if (snapshots->count == LIMIT_SNAPSHOTS)
        return;
    for (size_t i = 0; i < snapshots->count; i++)
        if (snapshots->items[i].address == allocation->address)
            return;
    uint64_t size = smaller(allocation->size, LIMIT_SNAPSHOT_BYTES);
    *LIST_ADD(*snapshots) =
        (Snapshot){allocation->address, size, alloc_copy(allocation->bytes, size)};
}

void snapshots_finish(Snapshots *snapshots, const Allocations *allocations, Footprint *footprint) {
    footprint->is_inferred = true;
    for (size_t i = 0; i < snapshots->count; i++) {
        const Snapshot *snapshot = &snapshots->items[i];
        const Allocation *allocation = allocations_find(allocations, snapshot->address);
        ByteSet changed = {0};
        if (allocation)
            snapshots_compare(&changed, 0, snapshot->bytes, allocation->bytes, snapshot->size);
        if (changed.count > 0)
            *LIST_ADD(footprint->uses) = (MemoryUse){snapshot->address, TOUCH_WRITE, changed,
                                                     .changed = byte_set_copy(&changed)};
    }
    snapshots_free(snapshots);
}

void snapshots_free(Snapshots *snapshots) {
    for (size_t i = 0; i < snapshots->count; i++)
        free(snapshots->items[i].bytes);
    free(snapshots->items);
    *snapshots = (Snapshots){0};
}
