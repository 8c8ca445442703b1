// Finds host code that uses a result before it has waited for it.
//
// Work runs at once here, so such a program would always get the right answer. To catch it, the
// pages of managed or pinned memory that a kernel or copy has written stay protected until the host
// waits. A touch then faults, the runtime library reports it, and the page is unprotected.
//
// It checks a sample: the first few calls from each site, and the first range of written pages.
#ifndef WARPREEL_DEVICE_ORDER_PENDING_WRITES_H
#define WARPREEL_DEVICE_ORDER_PENDING_WRITES_H

#include "tracer/device/memory/memory.h"
#include "tracer/device/tracee/diagnostics.h"

// What one operation wrote to one allocation, and the host has not waited for.
typedef struct {
    const Allocation *allocation;
    uint64_t start, end; // of the protected pages; 0 while the launch runs
    uint64_t end_ns;     // of the operation
    uint32_t site;
    uint8_t *changed; // for a launch, nonzero for each byte that it changed; NULL for a copy
} PendingWrite;

// Set the first three fields; the rest starts as zero.
typedef struct {
    bool is_enabled;
    const DeviceMemory *memory;
    HostDiagnostics *diagnostics;
    LIST(PendingWrite) writes;
    Map calls_by_site;
    uint32_t stray_faults; // on pages that were not protected
} PendingWrites;

// Watches managed variables, and the memory that the kernel's arguments point to.
void pending_writes_before_launch(PendingWrites *pending, uint32_t site, const uint8_t *parameters,
                                  size_t size);
void pending_writes_after_launch(PendingWrites *pending, uint64_t end_ns);
// `allocation` is the destination's, or NULL.
void pending_writes_after_copy(PendingWrites *pending, uint32_t site, const Allocation *allocation,
                               uint64_t address, uint64_t size, uint64_t end_ns);
// Unprotects the pages of all work that has ended by then. Returns whether there were any.
bool pending_writes_complete(PendingWrites *pending, uint64_t until_ns);
// Host code at `site` has faulted. Adds a finding if it used a pending result, and returns whether
// it should try the access again.
bool pending_writes_handle_fault(PendingWrites *pending, uint32_t site, uint64_t address);
// Call it before the allocation is released.
void pending_writes_forget(PendingWrites *pending, const Allocation *allocation);
void pending_writes_free(PendingWrites *pending);

#endif
