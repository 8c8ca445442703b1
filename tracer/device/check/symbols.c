#include "tracer/device/check/symbols.h"

#include "tracer/base/text.h"

#include <stdlib.h>
#include <string.h>

// A managed variable is one for all devices.
static bool is_watched(const MemoryChecks *checks, const Allocation *allocation) {
    return checks->has_several_devices && allocation->symbol &&
           memory_is_device_only(allocation->kind);
}

// Only the CPU engine checks, and its bytes are in this process.
static uint64_t hash_contents(const Allocation *allocation) {
    return hash_bytes(0, allocation->bytes, allocation->size);
}

void symbols_before_write(const MemoryChecks *checks, const Allocation *allocation) {
    if (!is_watched(checks, allocation) || allocation->history->symbol.is_written)
        return;
    allocation->history->symbol.is_written = true;
    allocation->history->symbol.initial_hash = hash_contents(allocation);
}

// Setting a counter back to its initial value on one device says nothing about the others.
void symbols_after_write(const MemoryChecks *checks, const Allocation *allocation, uint32_t site) {
    if (!is_watched(checks, allocation))
        return;
    AllocationHistory *history = allocation->history;
    history->symbol.is_changed = hash_contents(allocation) != history->symbol.initial_hash;
    history->symbol.site = site;
    history->symbol.is_read = false;
}

// Notes a read. If nothing has written this copy, returns one that the host set on another device.
static const Allocation *find_set_elsewhere(const MemoryChecks *checks, const Allocation *read) {
    if (!is_watched(checks, read) || read->is_incomplete)
        return NULL;
    read->history->symbol.is_read = true;
    const Allocations *table = &checks->memory->allocations;
    for (size_t i = 0; !read->history->symbol.is_written && i < table->sorted.count; i++) {
        const Allocation *other = table->sorted.items[i];
        if (other->history && other->history->symbol.is_changed && other->device != read->device &&
            other->size == read->size && strcmp(other->symbol, read->symbol) == 0)
            return other;
    }
    return NULL;
}

static bool is_all_zeros(const Allocation *allocation) {
    return allocation->bytes[0] == 0 &&
           memcmp(allocation->bytes, allocation->bytes + 1, allocation->size - 1) == 0;
}

// If the value was used where it was set, the program may mean the other device to keep its own.
// That is unlikely of a constant with no initializer.
static ReelFinding describe(MemoryChecks *checks, const Allocation *read, const Allocation *set,
                            const char *reader, uint32_t site) {
    char *name = ptx_demangle(read->symbol);
    ReelFinding finding = host_finding(
        FINDING_WRONG_DEVICE,
        text_format("%s reads %s on device %u, but the host set it only on device %u. Each device "
                    "has its own copy, and this one still has its initial value.",
                    reader, name, read->device, set->device),
        "Call cudaSetDevice before cudaMemcpyToSymbol, and repeat the copy for each device that "
        "uses the variable.");
    if (set->history->symbol.is_read && !(read->kind == MEMORY_CONSTANT && is_all_zeros(read)))
        finding.severity = SEVERITY_WARNING;
    diagnostics_add_place(checks->diagnostics, &finding, site,
                          text_format("this runs on device %u", read->device));
    diagnostics_add_place(checks->diagnostics, &finding, set->history->symbol.site,
                          text_format("this sets %s on device %u", name, set->device));
    free(name);
    return finding;
}

void symbols_before_read(MemoryChecks *checks, const Allocation *allocation, const char *name,
                         uint32_t site) {
    const Allocation *set = find_set_elsewhere(checks, allocation);
    if (set)
        reel_add_host_finding(checks->diagnostics->reel,
                              describe(checks, allocation, set, name, site));
}

void symbols_after_launch(MemoryChecks *checks, const Allocation *allocation,
                          const KernelVisit *visit, const AllocationUsage *used) {
    const Allocation *set =
        used->flags & USAGE_READ_FIRST ? find_set_elsewhere(checks, allocation) : NULL;
    if (set) {
        ReelFinding finding =
            describe(checks, allocation, set, visit_kernel_name(checks, visit), visit->site);
        add_kernel_place(&finding, used->read.location, alloc_string("the kernel reads it here"));
        reel_add_host_finding(checks->diagnostics->reel, finding);
    }
    allocation->history->symbol.is_written |= (used->flags & USAGE_WRITTEN) != 0;
}
