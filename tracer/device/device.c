// The device's life, and the table that leads from a request to the function that serves it.
#include "tracer/device/api/state.h"
#include "tracer/wire/cuda_errors.h"

#include <assert.h>
#include <stdlib.h>

static ReelLocation locate(void *context, uint32_t site) {
    return call_sites_locate(context, site);
}

static StopRequest pass_on_progress(void *context, const Launch *launch, uint64_t blocks_done) {
    const Device *device = context;
    return device->options.progress(device->options.context, launch, blocks_done);
}

Device *device_new(DeviceOptions options) {
    assert(options.count >= 1 && options.count <= LIMIT_DEVICES);
    Device *device = alloc_zeroed(1, sizeof *device);
    device->options = options;
    device->model = options.model;
    device->reel = options.reel;
    device->sites = (CallSites){
        .executable = options.executable, .tools = options.line_tools, .reel = options.reel};
    for (uint32_t i = 0; i < options.count; i++) {
        context_reset(&device->contexts[i], i);
        device->contexts[i].multiprocessor_ns =
            alloc_zeroed(options.model->sm_count, sizeof(uint64_t));
    }
    device->engine = options.new_engine((EngineHost){
        .model = options.model,
        .recorder = options.recorder,
        .allocations = &device->allocations,
        .declarations = options.declarations,
        .host_lines = {locate, &device->sites},
        .checks = options.checks,
        .context = device,
        .progress = pass_on_progress,
        .output = printed_add,
        .audit = options.test_io ? &options.test_io->audit : NULL,
    });
    const Hardware *hardware = device->engine->hardware;
    free(device->reel->device_name);
    device->reel->device_name = alloc_string(hardware ? hardware->name : options.model->name);
    device->reel->measured_times = hardware != NULL;
    return device;
}

#define DISPATCH(name, Type, sticky, validate)                                                     \
    case REQUEST_##name:                                                                           \
        return (sticky) == STICKY_FAILS && call->context->sticky_error_is_seen                     \
                   ? call->context->sticky_error                                                   \
                   : serve_##name(call, &request->name);

static cudaError_t serve(ApiCall *call, const WireRequest *request) {
    if (call->context) {
        switch (request->kind) { REQUEST_TABLE(DISPATCH) }
    }
    return refuse(call, "the program sent a request that its runtime library never makes");
}

// A sticky error has its finding, from the kernel that caused it.
static bool needs_note(const ApiCall *call, cudaError_t error) {
    if (error == cudaSuccess || error == cudaErrorNotReady || call->is_explained)
        return false;
    for (uint32_t i = 0; i < call->device->options.count; i++)
        if (error == call->device->contexts[i].sticky_error)
            return false;
    return true;
}

bool device_serve(Device *device, const WireRequest *request, uint32_t *status) {
    ApiCall call = {.device = device,
                    .context = context_find(device, request->device),
                    .thread = request->thread,
                    .name = request->function,
                    .subject = request->function,
                    .site = call_sites_add(&device->sites, &request->backtrace)};
    cudaError_t error = serve(&call, request);
    if (!device->has_stopped && needs_note(&call, error))
        note_failure(&call, error, "%s", cuda_error(error).text);
    *status = error;
    return !device->has_stopped;
}

char *device_describe_line(Device *device, const WireBacktrace *backtrace) {
    return describe_site(device, call_sites_add(&device->sites, backtrace));
}

void device_finish(Device *device, int output, int errors) {
    trial_collect(device);
    printed_finish(device, output, errors);
    for (size_t i = 0; i < device->operation_sites.count; i++)
        device->reel->operations.items[i].host =
            call_sites_locate(&device->sites, device->operation_sites.items[i]);
}

void device_free(Device *device) {
    memory_release_all(device, NULL, REEL_NONE);
    device->engine->destroy(device->engine);
    modules_free(device);
    allocations_free(&device->allocations);
    call_sites_free(&device->sites);
    for (size_t i = 0; i < device->printed.count; i++)
        text_free(&device->printed.items[i].text);
    for (uint32_t i = 0; i < device->options.count; i++)
        free(device->contexts[i].multiprocessor_ns);
    free(device->printed.items);
    free(device->mappings.items);
    free(device->registrations.items);
    free(device->in_flight.items);
    free(device->veils.items);
    map_free(&device->uses_by_site);
    free(device->arrays.items);
    free(device->textures.items);
    free(device->streams.items);
    free(device->events.items);
    free(device->operation_sites.items);
    map_free(&device->thread_streams);
    free(device);
}
