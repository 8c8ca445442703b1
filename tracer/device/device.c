// The device's life, and the table that leads from a request to the function that serves it.
#include "tracer/device/state.h"
#include "tracer/wire/cuda_errors.h"

#include <assert.h>
#include <stdlib.h>

// Whether a call fails once the program knows of a sticky error, or works all the same.
typedef enum { NEEDS_CONTEXT, ALWAYS } Need;

static const struct {
    Serve *serve;
    Need need;
} SERVICES[REQUEST_KIND_COUNT] = {
    [REQUEST_REFUSE] = {serve_refuse, ALWAYS},
    [REQUEST_CLOSED_PAGE] = {serve_closed_page, ALWAYS},
    [REQUEST_ADD_MODULE] = {serve_add_module, ALWAYS},
    [REQUEST_ADD_KERNEL] = {serve_add_symbol, ALWAYS},
    [REQUEST_ADD_VARIABLE] = {serve_add_symbol, ALWAYS},
    [REQUEST_ADD_MANAGED] = {serve_add_symbol, ALWAYS},
    [REQUEST_ADD_IN_PLACE] = {serve_add_symbol, ALWAYS},
    [REQUEST_LOAD_MODULES] = {serve_load_modules, ALWAYS},
    [REQUEST_FIND_SYMBOL] = {serve_find_symbol, NEEDS_CONTEXT},
    [REQUEST_STICKY_ERROR] = {serve_sticky_error, NEEDS_CONTEXT},
    [REQUEST_DEVICE_COUNT] = {serve_device_count, ALWAYS},
    [REQUEST_CHECK_DEVICE] = {serve_check_device, ALWAYS},
    [REQUEST_PROPERTIES] = {serve_properties, ALWAYS},
    [REQUEST_ATTRIBUTE] = {serve_attribute, ALWAYS},
    [REQUEST_SYNCHRONIZE] = {serve_synchronize, NEEDS_CONTEXT},
    [REQUEST_RESET] = {serve_reset, ALWAYS},
    [REQUEST_SET] = {serve_set, NEEDS_CONTEXT},
    [REQUEST_GET] = {serve_get, NEEDS_CONTEXT},
    [REQUEST_PEER_QUERY] = {serve_peer_query, ALWAYS},
    [REQUEST_PEER_ACCESS] = {serve_peer_access, NEEDS_CONTEXT},
    [REQUEST_STREAM_CREATE] = {serve_stream_create, NEEDS_CONTEXT},
    [REQUEST_STREAM_DESTROY] = {serve_stream_destroy, NEEDS_CONTEXT},
    [REQUEST_STREAM_DESCRIBE] = {serve_stream_describe, NEEDS_CONTEXT},
    [REQUEST_STREAM_SYNCHRONIZE] = {serve_stream_synchronize, NEEDS_CONTEXT},
    [REQUEST_STREAM_QUERY] = {serve_stream_query, NEEDS_CONTEXT},
    [REQUEST_STREAM_WAIT] = {serve_stream_wait, NEEDS_CONTEXT},
    [REQUEST_STREAM_CALLBACK] = {serve_stream_callback, NEEDS_CONTEXT},
    [REQUEST_EVENT_CREATE] = {serve_event_create, NEEDS_CONTEXT},
    [REQUEST_EVENT_DESTROY] = {serve_event_destroy, NEEDS_CONTEXT},
    [REQUEST_EVENT_RECORD] = {serve_event_record, NEEDS_CONTEXT},
    [REQUEST_EVENT_SYNCHRONIZE] = {serve_event_synchronize, NEEDS_CONTEXT},
    [REQUEST_EVENT_QUERY] = {serve_event_query, NEEDS_CONTEXT},
    [REQUEST_EVENT_ELAPSED] = {serve_event_elapsed, NEEDS_CONTEXT},
    [REQUEST_ALLOCATE] = {serve_allocate, NEEDS_CONTEXT},
    [REQUEST_ALLOCATE_PITCHED] = {serve_allocate_pitched, NEEDS_CONTEXT},
    [REQUEST_FREE] = {serve_free, NEEDS_CONTEXT},
    [REQUEST_REGISTER] = {serve_register, NEEDS_CONTEXT},
    [REQUEST_UNREGISTER] = {serve_unregister, NEEDS_CONTEXT},
    [REQUEST_DEVICE_POINTER] = {serve_device_pointer, NEEDS_CONTEXT},
    [REQUEST_MEMORY_INFO] = {serve_memory_info, NEEDS_CONTEXT},
    [REQUEST_POINTER_ATTRIBUTES] = {serve_pointer_attributes, ALWAYS},
    [REQUEST_ADVISE] = {serve_advise, NEEDS_CONTEXT},
    [REQUEST_COPY] = {serve_copy, NEEDS_CONTEXT},
    [REQUEST_FILL] = {serve_fill, NEEDS_CONTEXT},
    [REQUEST_ARRAY_CREATE] = {serve_array_create, NEEDS_CONTEXT},
    [REQUEST_ARRAY_FREE] = {serve_array_free, NEEDS_CONTEXT},
    [REQUEST_ARRAY_DESCRIBE] = {serve_array_describe, NEEDS_CONTEXT},
    [REQUEST_TEXTURE_CREATE] = {serve_texture_create, NEEDS_CONTEXT},
    [REQUEST_TEXTURE_DESTROY] = {serve_texture_destroy, NEEDS_CONTEXT},
    [REQUEST_LAUNCH] = {serve_launch, NEEDS_CONTEXT},
    [REQUEST_KERNEL_ATTRIBUTES] = {serve_kernel_attributes, NEEDS_CONTEXT},
    [REQUEST_KERNEL_SET] = {serve_kernel_set, NEEDS_CONTEXT},
    [REQUEST_OCCUPANCY] = {serve_occupancy, NEEDS_CONTEXT},
    [REQUEST_AVAILABLE_SHARED] = {serve_available_shared, NEEDS_CONTEXT},
    [REQUEST_LAB] = {serve_lab, ALWAYS},
};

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
        gpu_start(&device->gpus[i], i);
        device->gpus[i].multiprocessor_ns = alloc_zeroed(options.model->sm_count, sizeof(uint64_t));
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

static cudaError_t serve(Call *call) {
    uint32_t kind = call->request->kind;
    if (!call->gpu || !SERVICES[kind].serve)
        return refuse(call, "the program sent a request that its runtime library never makes");
    if (SERVICES[kind].need == NEEDS_CONTEXT && call->gpu->fault_is_known)
        return call->gpu->fault;
    return SERVICES[kind].serve(call);
}

// A sticky error has its finding, from the kernel that caused it.
static bool needs_note(const Call *call, cudaError_t error) {
    if (error == cudaSuccess || error == cudaErrorNotReady || call->is_explained)
        return false;
    for (uint32_t i = 0; i < call->device->options.count; i++)
        if (error == call->device->gpus[i].fault)
            return false;
    return true;
}

bool device_serve(Device *device, const WireRequest *request, uint32_t *status) {
    Call call = {.device = device,
                 .gpu = gpu_find(device, request->device),
                 .request = request,
                 .words = request->words,
                 .name = request->name,
                 .site = call_sites_add(&device->sites, &request->frames)};
    cudaError_t error = serve(&call);
    if (!device->has_stopped && needs_note(&call, error))
        note_failure(&call, error, "%s", cuda_error(error).text);
    *status = error;
    return !device->has_stopped;
}

char *device_describe_line(Device *device, const WireFrames *frames) {
    return describe_site(device, call_sites_add(&device->sites, frames));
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
        free(device->gpus[i].multiprocessor_ns);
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
