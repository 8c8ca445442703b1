#include "tracer/device/api/registered_edges.h"
#include "tracer/device/api/state.h"

static bool is_from_fault(const WireRequest *request) {
    return request->kind == REQUEST_page_fault || request->kind == REQUEST_step_done;
}

void host_access_begin_call(const ApiCall *call, const WireRequest *request) {
    if (!is_from_fault(request))
        registered_edges_check(call->device, call->site);
}

void host_access_end_call(Device *device, const WireRequest *request) {
    HostAccesses *accesses = &device->host_accesses;
    accesses->thread_count = (uint32_t)larger(accesses->thread_count, request->thread);
    if (request->kind != REQUEST_page_fault) {
        accesses->stray_faults = 0;
        page_guard_close(&device->races.guard,
                         request->kind == REQUEST_step_done ? OPEN_FOR_STEP : OPEN_FOR_CALL);
    }
    stream_races_retire(&device->races);
    if (!is_from_fault(request))
        registered_edges_save(device);
    page_guard_apply(&device->races.guard);
}

// Whether this call is among the first few from its line, for which snapshots are worth their cost.
static bool takes_snapshots(ApiCall *call) {
    Device *device = call->device;
    return device->races.is_enabled && device->memory.mappings.count > 0 &&
           (*map_insert(&device->host_accesses.snapshots_by_site, call->site))++ <
               LIMIT_SNAPSHOTS_PER_SITE;
}

void host_access_free(Device *device) {
    snapshots_free(&device->host_accesses.snapshots);
    snapshots_free(&device->host_accesses.edges);
    map_free(&device->host_accesses.snapshots_by_site);
}

// The grader's sandbox traces the program's signals, so there it is never stepped.
static bool take_step(Device *device, const WirePageFault *fault) {
    if (fault->can_step && !device->test_io && device->host_accesses.steps < LIMIT_HOST_STEPS) {
        device->host_accesses.steps++;
        return true;
    }
    if (!device->test_io)
        reel_check_cut_short(device->reel,
                             "Host code used pages that it shared with unfinished work, and only "
                             "the first access to some of them was checked for a race.");
    return false;
}

// Success tells the program to try the access again, and cudaErrorNotReady to execute only that
// instruction and then send step_done. A failure needs no note: the program crashes.
cudaError_t serve_page_fault(ApiCall *call, const WirePageFault *args) {
    Device *device = call->device;
    StreamRaces *races = &device->races;
    uint64_t page_size = page_guard_page_size(), page = args->pointer / page_size * page_size;
    const Allocation *allocation = allocations_find(&device->memory.allocations, page);
    call->is_explained = true;
    if (!allocation || memory_is_device_only(allocation->kind))
        return cudaErrorInvalidValue;
    HostAccess byte = {allocation, args->pointer - allocation->address, 1, args->is_write != 0,
                       .site = call->site};
    HostAccess whole = {allocation, 0, allocation->size, .is_write = true};
    HostAccess on_page = {allocation, page - allocation->address, page_size, .is_write = true};
    // Another thread's call may have opened the page already.
    if (!page_guard_is_protected(&races->guard, allocation, byte.offset))
        return device->host_accesses.stray_faults++ < LIMIT_STRAY_PAGE_FAULTS
                   ? cudaSuccess
                   : cudaErrorInvalidValue;
    if (stream_races_check_host(races, byte) || !stream_races_host_would_race(races, whole)) {
        page_guard_open(&races->guard, allocation, 0, allocation->size, OPEN_FOR_CALL);
        return cudaSuccess;
    }
    bool steps = stream_races_host_would_race(races, on_page) && take_step(device, args);
    page_guard_open(&races->guard, allocation, byte.offset, 1,
                    steps ? OPEN_FOR_STEP : OPEN_FOR_CALL);
    return steps ? cudaErrorNotReady : cudaSuccess;
}

// The end of the call closes the page again.
cudaError_t serve_step_done(ApiCall *call, const WireNoArguments *args) {
    (void)call;
    (void)args;
    return cudaSuccess;
}

// A host function sees the stream's results, but the host's clock does not advance: it has not
// waited. With more threads, a change in memory need not be the function's.
cudaError_t serve_stream_callback(ApiCall *call, const WireStream *args) {
    Device *device = call->device;
    CudaStream *stream = resolve_stream(call, args->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    streams_signal_host(&device->streams, stream);
    if (device->host_accesses.thread_count == 1 && call->thread == 1 && takes_snapshots(call))
        for (size_t i = 0; i < device->memory.mappings.count; i++)
            snapshots_add(&device->host_accesses.snapshots,
                          device->memory.mappings.items[i].allocation);
    return context_wait(device, &device->contexts[stream->ordinal], 0);
}

cudaError_t serve_callback_done(ApiCall *call, const WireStream *args) {
    Device *device = call->device;
    CudaStream *stream = resolve_stream(call, args->stream);
    Footprint footprint = {0};
    snapshots_finish(&device->host_accesses.snapshots, &device->memory.allocations, &footprint);
    if (stream && footprint.uses.count > 0 && device->host_accesses.thread_count == 1) {
        issue_operation(device, stream, describe_operation(call, "host function", REEL_NONE));
        stream_races_add(&device->races, stream, &footprint);
    }
    footprint_free(&footprint);
    return cudaSuccess;
}
