// Catches host code that uses results before it has waited for them.
//
// Work here is done at once, so such a program would always get the right answer. So pages of
// managed or pinned memory that a kernel or copy has just written are closed to the program until
// it waits. Touching one faults; the runtime library asks, the page is opened, and it goes on.
//
// This looks at a sample: the first few uses of each line, and the first run of written pages.
#include "tracer/device/api/state.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USES_WATCHED = 4, WATCHED_BYTES = 1 << 22, MOST_WATCHED = 64, MOST_STRAY_FAULTS = 1000 };

static uint64_t page_size(void) {
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

static InFlight *find(const Device *device, const Allocation *allocation) {
    for (size_t i = 0; i < device->in_flight.count; i++)
        if (device->in_flight.items[i].allocation == allocation)
            return &device->in_flight.items[i];
    return NULL;
}

static bool is_shared(const Allocation *allocation) {
    return allocation && allocation->address >= HOST_SHARED_RANGE_START &&
           allocation->address < HOST_SHARED_RANGE_END;
}

static bool can_watch(const Device *device, const Allocation *allocation) {
    return is_shared(allocation) && device->in_flight.count < MOST_WATCHED &&
           !find(device, allocation);
}

static bool is_sampled(ApiCall *call) {
    return call->device->options.checks &&
           (*map_insert(&call->device->uses_by_site, call->site))++ < USES_WATCHED;
}

static bool protect(const Device *device, uint64_t start, uint64_t end, bool is_closed) {
    WireCommand command = {is_closed ? COMMAND_PROTECT : COMMAND_UNPROTECT,
                           .pages = {.start = start, .size = end - start}};
    return start < end && device->options.command(device->options.context, command);
}

static void drop(Device *device, InFlight *flight) {
    protect(device, flight->start, flight->end, false);
    free(flight->changed);
    *flight = device->in_flight.items[--device->in_flight.count];
}

static void watch_for_launch(ApiCall *call, const Allocation *allocation) {
    if (!can_watch(call->device, allocation))
        return;
    uint8_t *before = alloc_copy(allocation->bytes, smaller(allocation->size, WATCHED_BYTES));
    *LIST_ADD(call->device->in_flight) =
        (InFlight){.allocation = allocation, .site = call->site, .changed = before};
}

void in_flight_before_launch(ApiCall *call, const uint8_t *parameters, size_t size) {
    Device *device = call->device;
    if (device->mappings.count == 0 || !is_sampled(call))
        return;
    for (size_t offset = 0; offset + sizeof(uint64_t) <= size; offset += sizeof(uint64_t)) {
        uint64_t address = 0;
        memcpy(&address, parameters + offset, sizeof address);
        watch_for_launch(call, allocations_find(&device->allocations, address));
    }
    for (size_t i = 0; i < device->mappings.count; i++)
        if (device->mappings.items[i].allocation->symbol)
            watch_for_launch(call, device->mappings.items[i].allocation);
}

// Turns the bytes from before the launch into marks on those that changed.
static void find_changes(InFlight *flight) {
    const Allocation *allocation = flight->allocation;
    uint64_t size = smaller(allocation->size, WATCHED_BYTES);
    uint64_t page = page_size();
    for (uint64_t start = 0; start < size; start += page) {
        uint8_t any = 0;
        for (uint64_t i = start; i < smaller(start + page, size); i++)
            any |= flight->changed[i] ^= allocation->bytes[i];
        if (!any && flight->end)
            return;
        if (any && !flight->end)
            flight->start = allocation->address + start;
        if (any)
            flight->end = allocation->address + start + page;
    }
}

void in_flight_after_launch(Device *device, uint64_t end_ns) {
    for (size_t i = device->in_flight.count; i-- > 0;) {
        InFlight *flight = &device->in_flight.items[i];
        if (flight->end)
            continue;
        flight->end_ns = end_ns;
        find_changes(flight);
        if (!protect(device, flight->start, flight->end, true))
            drop(device, flight);
    }
}

// A page that the copy shares with other data is left open.
void in_flight_after_copy(ApiCall *call, const Allocation *allocation, uint64_t address,
                          uint64_t size, uint64_t end_ns) {
    if (!can_watch(call->device, allocation) || !is_sampled(call))
        return;
    uint64_t page = page_size();
    bool reaches_end = address + size == allocation->address + allocation->size;
    InFlight flight = {.allocation = allocation,
                       .start = (address + page - 1) / page * page,
                       .end = (address + size + (reaches_end ? page - 1 : 0)) / page * page,
                       .end_ns = end_ns,
                       .site = call->site};
    if (protect(call->device, flight.start, flight.end, true))
        *LIST_ADD(call->device->in_flight) = flight;
}

bool in_flight_land(Device *device, uint64_t until_ns) {
    size_t before = device->in_flight.count;
    for (size_t i = before; i-- > 0;)
        if (device->in_flight.items[i].end && device->in_flight.items[i].end_ns <= until_ns)
            drop(device, &device->in_flight.items[i]);
    return device->in_flight.count < before;
}

void in_flight_forget(Device *device, const Allocation *allocation) {
    InFlight *flight = find(device, allocation);
    if (flight)
        drop(device, flight);
}

// A value may keep some of its bytes, so the whole word counts. The first element of a result is
// often 0, as it was before, so it goes by the second too.
static bool was_written(const InFlight *flight, uint64_t address) {
    if (!flight->changed)
        return true;
    uint64_t size = smaller(flight->allocation->size, WATCHED_BYTES);
    uint64_t first = address - flight->allocation->address;
    uint64_t word = first % sizeof(uint64_t) == 0 ? sizeof(uint64_t) : sizeof(uint32_t);
    uint64_t end = first == 0 ? 2 * word : first / word * word + word;
    for (uint64_t i = first; i < smaller(end, size); i++)
        if (flight->changed[i])
            return true;
    return false;
}

// Polling a flag that a kernel sets looks the same, so for a kernel it is only a warning.
static void report(ApiCall *call, const InFlight *flight) {
    const char *writer = flight->changed ? "kernel" : "copy";
    ReelFinding finding = {
        .kind = FINDING_GLOBAL_RACE,
        .severity = flight->changed ? SEVERITY_WARNING : SEVERITY_ERROR,
        .message = text_format("Host code uses %s without waiting for the %s that writes it. On a "
                               "GPU it may find the old values.",
                               describe_memory(flight->allocation), writer),
        .advice = alloc_string("Launches and asynchronous copies return at once. Call "
                               "cudaDeviceSynchronize, or cudaStreamSynchronize, before using "
                               "their results."),
        .launch = REEL_NONE};
    add_host_place(call->device, &finding, call->site, alloc_string("the host uses it here"));
    add_host_place(call->device, &finding, flight->site,
                   text_format("this %s may still be running", writer));
    reel_add_finding(call->device->reel, finding);
}

// Another thread may have had the page opened already.
cudaError_t serve_page_fault(ApiCall *call, const WirePointer *args) {
    Device *device = call->device;
    uint64_t address = args->pointer;
    uint64_t page = address / page_size() * page_size();
    const Allocation *allocation = allocations_find(&device->allocations, page);
    InFlight *flight = find(device, allocation);
    call->is_explained = true;
    if (!is_shared(allocation))
        return cudaErrorInvalidValue;
    if (!flight || address < flight->start || address >= flight->end)
        return device->stray_faults++ < MOST_STRAY_FAULTS ? cudaSuccess : cudaErrorInvalidValue;
    if (!was_written(flight, address))
        return protect(device, page, page + page_size(), false) ? cudaSuccess
                                                                : cudaErrorInvalidValue;
    report(call, flight);
    drop(device, flight);
    return cudaSuccess;
}
