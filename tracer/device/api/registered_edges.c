#include "tracer/device/api/registered_edges.h"

#include "tracer/device/api/state.h"

#include <stdlib.h>

static void save(Device *device, const Allocation *allocation, uint64_t offset, uint64_t size) {
    Snapshots *edges = &device->host_accesses.edges;
    HostAccess write = {allocation, offset, size, .is_write = true};
    if (size == 0 || edges->count == LIMIT_SNAPSHOTS ||
        !stream_races_host_would_race(&device->races, write))
        return;
    Snapshot edge = {allocation->address + offset, size, alloc_zeroed(size, 1)};
    if (tracee_read(&device->tracee, edge.address, edge.bytes, size))
        *LIST_ADD(*edges) = edge;
    else
        free(edge.bytes);
}

void registered_edges_save(Device *device) {
    const HostRegistrations *registrations = &device->memory.registrations;
    for (size_t i = 0; i < registrations->count; i++) {
        const Allocation *allocation = registrations->items[i].allocation;
        uint64_t page = page_guard_page_size(), size = allocation->size;
        uint64_t head = smaller(-allocation->address % page, size);
        uint64_t tail = (size - head) % page;
        if (allocation->symbol)
            continue;
        save(device, allocation, 0, head);
        save(device, allocation, size - tail, tail);
    }
}

static void check(Device *device, const Snapshot *edge, uint32_t site) {
    const Allocation *allocation = allocations_find(&device->memory.allocations, edge->address);
    uint8_t *now = alloc_zeroed(edge->size, 1);
    bool is_read = allocation && tracee_read(&device->tracee, edge->address, now, edge->size);
    for (uint64_t i = 0; is_read && i < edge->size; i++) {
        HostAccess write = {allocation, edge->address - allocation->address + i,
                            1,          true,
                            site,       .is_before_site = true};
        if (now[i] != edge->bytes[i] && stream_races_check_host(&device->races, write))
            break;
    }
    free(now);
}

void registered_edges_check(Device *device, uint32_t site) {
    Snapshots *edges = &device->host_accesses.edges;
    for (size_t i = 0; i < edges->count; i++)
        check(device, &edges->items[i], site);
    snapshots_free(edges);
}
