#include "tracer/device/order/pending_writes.h"

#include "tracer/base/numbers.h"
#include "tracer/base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t page_size(void) {
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

static uint64_t watched_bytes(const Allocation *allocation) {
    return smaller(allocation->size, LIMIT_PENDING_WRITE_BYTES);
}

static PendingWrite *find(const PendingWrites *pending, const Allocation *allocation) {
    for (size_t i = 0; i < pending->writes.count; i++)
        if (pending->writes.items[i].allocation == allocation)
            return &pending->writes.items[i];
    return NULL;
}

// Registered memory shares its pages with other data, so it cannot be protected.
static bool has_own_pages(const Allocation *allocation) {
    return allocation && allocation->address >= HOST_SHARED_RANGE_START &&
           allocation->address < HOST_SHARED_RANGE_END;
}

static bool can_watch(const PendingWrites *pending, const Allocation *allocation) {
    return has_own_pages(allocation) && pending->writes.count < LIMIT_PENDING_WRITES &&
           !find(pending, allocation);
}

// Counts a call from the site, and returns whether it is one of the first few.
static bool sample_call(PendingWrites *pending, uint32_t site) {
    return pending->is_enabled &&
           (*map_insert(&pending->calls_by_site, site))++ < LIMIT_WATCHED_CALLS_PER_SITE;
}

static bool protect(const PendingWrites *pending, uint64_t start, uint64_t end, bool is_protected) {
    return start < end && tracee_protect(pending->memory->tracee, start, end - start, is_protected);
}

static void drop(PendingWrites *pending, PendingWrite *entry) {
    protect(pending, entry->start, entry->end, false);
    free(entry->changed);
    *entry = pending->writes.items[--pending->writes.count];
}

// Until the launch ends, `changed` holds a snapshot of the bytes.
static void watch_launch(PendingWrites *pending, uint32_t site, const Allocation *allocation) {
    if (!can_watch(pending, allocation))
        return;
    uint8_t *snapshot = alloc_copy(allocation->bytes, watched_bytes(allocation));
    *LIST_ADD(pending->writes) =
        (PendingWrite){.allocation = allocation, .site = site, .changed = snapshot};
}

void pending_writes_before_launch(PendingWrites *pending, uint32_t site, const uint8_t *parameters,
                                  size_t size) {
    const DeviceMemory *memory = pending->memory;
    if (memory->mappings.count == 0 || !sample_call(pending, site))
        return;
    for (size_t offset = 0; offset + sizeof(uint64_t) <= size; offset += sizeof(uint64_t)) {
        uint64_t address = 0;
        memcpy(&address, parameters + offset, sizeof address);
        watch_launch(pending, site, allocations_find(&memory->allocations, address));
    }
    for (size_t i = 0; i < memory->mappings.count; i++)
        if (memory->mappings.items[i].allocation->symbol)
            watch_launch(pending, site, memory->mappings.items[i].allocation);
}

// Turns the snapshot into marks on the bytes that changed, and finds the first range of changed
// pages.
static void find_changes(PendingWrite *entry) {
    const Allocation *allocation = entry->allocation;
    uint64_t size = watched_bytes(allocation);
    uint64_t page = page_size();
    for (uint64_t start = 0; start < size; start += page) {
        uint8_t any = 0;
        for (uint64_t i = start; i < smaller(start + page, size); i++)
            any |= entry->changed[i] ^= allocation->bytes[i];
        if (!any && entry->end)
            return;
        if (any && !entry->end)
            entry->start = allocation->address + start;
        if (any)
            entry->end = allocation->address + start + page;
    }
}

void pending_writes_after_launch(PendingWrites *pending, uint64_t end_ns) {
    for (size_t i = pending->writes.count; i-- > 0;) {
        PendingWrite *entry = &pending->writes.items[i];
        if (entry->end)
            continue;
        entry->end_ns = end_ns;
        find_changes(entry);
        if (!protect(pending, entry->start, entry->end, true))
            drop(pending, entry);
    }
}

// A page that also holds data outside the copy is not protected.
void pending_writes_after_copy(PendingWrites *pending, uint32_t site, const Allocation *allocation,
                               uint64_t address, uint64_t size, uint64_t end_ns) {
    if (!can_watch(pending, allocation) || !sample_call(pending, site))
        return;
    uint64_t page = page_size();
    bool reaches_end = address + size == allocation->address + allocation->size;
    PendingWrite entry = {.allocation = allocation,
                          .start = (address + page - 1) / page * page,
                          .end = (address + size + (reaches_end ? page - 1 : 0)) / page * page,
                          .end_ns = end_ns,
                          .site = site};
    if (protect(pending, entry.start, entry.end, true))
        *LIST_ADD(pending->writes) = entry;
}

bool pending_writes_complete(PendingWrites *pending, uint64_t until_ns) {
    size_t before = pending->writes.count;
    for (size_t i = before; i-- > 0;)
        if (pending->writes.items[i].end && pending->writes.items[i].end_ns <= until_ns)
            drop(pending, &pending->writes.items[i]);
    return pending->writes.count < before;
}

// A new value may keep some of the old one's bytes, so the whole word is compared. The first
// element of a result is often 0, as it was before, so there the second word is compared too.
static bool was_written(const PendingWrite *entry, uint64_t address) {
    if (!entry->changed)
        return true;
    uint64_t first = address - entry->allocation->address;
    uint64_t word = first % sizeof(uint64_t) == 0 ? sizeof(uint64_t) : sizeof(uint32_t);
    uint64_t end = first == 0 ? 2 * word : first / word * word + word;
    for (uint64_t i = first; i < smaller(end, watched_bytes(entry->allocation)); i++)
        if (entry->changed[i])
            return true;
    return false;
}

// Polling a flag that a kernel sets looks the same, so after a kernel it is only a warning.
static void report_race(HostDiagnostics *diagnostics, uint32_t site, const PendingWrite *entry) {
    const char *writer = entry->changed ? "kernel" : "copy";
    ReelFinding finding = {
        .kind = FINDING_GLOBAL_RACE,
        .severity = entry->changed ? SEVERITY_WARNING : SEVERITY_ERROR,
        .message = text_format("Host code uses %s without waiting for the %s that writes it. On a "
                               "GPU it may find the old values.",
                               describe_memory(entry->allocation), writer),
        .advice = alloc_string("Launches and asynchronous copies return at once. Call "
                               "cudaDeviceSynchronize, or cudaStreamSynchronize, before using "
                               "their results."),
        .launch = REEL_NONE};
    diagnostics_add_place(diagnostics, &finding, site, alloc_string("the host uses it here"));
    diagnostics_add_place(diagnostics, &finding, entry->site,
                          text_format("this %s may still be running", writer));
    reel_add_finding(diagnostics->reel, finding);
}

bool pending_writes_handle_fault(PendingWrites *pending, uint32_t site, uint64_t address) {
    uint64_t page = address / page_size() * page_size();
    const Allocation *allocation = allocations_find(&pending->memory->allocations, page);
    if (!has_own_pages(allocation))
        return false;
    PendingWrite *entry = find(pending, allocation);
    // Another thread's fault may have unprotected the page already.
    if (!entry || address < entry->start || address >= entry->end)
        return pending->stray_faults++ < LIMIT_STRAY_PAGE_FAULTS;
    if (!was_written(entry, address))
        return protect(pending, page, page + page_size(), false);
    report_race(pending->diagnostics, site, entry);
    drop(pending, entry);
    return true;
}

void pending_writes_forget(PendingWrites *pending, const Allocation *allocation) {
    PendingWrite *entry = find(pending, allocation);
    if (entry)
        drop(pending, entry);
}

void pending_writes_free(PendingWrites *pending) {
    assert(pending->writes.count == 0);
    free(pending->writes.items);
    map_free(&pending->calls_by_site);
}
