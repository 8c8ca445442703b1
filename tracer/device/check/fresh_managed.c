#include "tracer/device/check/fresh_managed.h"

#include "tracer/base/numbers.h"

static void define_touched_pages(const DeviceMemory *memory, const SharedMapping *mapping) {
    Allocation *allocation = mapping->allocation;
    const SharedFile *file = memory->tracee->link.file;
    uint64_t touched = 0;
    for (uint64_t start = 0, end = 0; end < allocation->size;) {
        shared_file_find_touched(file, mapping->piece, end, &start, &end);
        end = smaller(end, allocation->size);
        start = smaller(start, end);
        memory->engine->mark_defined(memory->engine, allocation, start, end - start);
        touched += end - start;
    }
    allocation->history->has_fresh_pages = touched < allocation->size;
}

void fresh_managed_update(const MemoryChecks *checks, const Allocation *allocation) {
    if (allocation && !allocation->history->has_fresh_pages)
        return;
    for (size_t i = 0; i < checks->memory->mappings.count; i++) {
        const SharedMapping *mapping = &checks->memory->mappings.items[i];
        const AllocationHistory *history = mapping->allocation->history;
        if (history && history->has_fresh_pages &&
            (!allocation || allocation == mapping->allocation))
            define_touched_pages(checks->memory, mapping);
    }
}
