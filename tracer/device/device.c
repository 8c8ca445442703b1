// Connects the device's parts, and dispatches each request to its handler in api/.
#include "tracer/device/device.h"

#include "tracer/base/bounds.h"
#include "tracer/device/api/real_gpu.h"
#include "tracer/device/api/state.h"
#include "tracer/device/grading/test_case.h"

#include <assert.h>
#include <stdlib.h>

enum { SIMULATED_GREATEST_PRIORITY = -5 };

static ReelLocation locate_site(void *context, uint32_t site) {
    return call_sites_locate(context, site);
}

static StopRequest on_progress(void *context, const Launch *launch, uint64_t blocks_done) {
    const Device *device = context;
    return tracee_progress(&device->tracee, launch, blocks_done);
}

static void on_kernel_output(void *context, int descriptor, const char *bytes, size_t size) {
    Device *device = context;
    if (!readback_is_denied(&device->readback, size))
        printf_buffer_add(&device->printf_buffer, &device->tracee, descriptor, bytes, size);
}

static bool unprotect_all_pages(void *context) {
    return page_guard_open_all(context);
}

// A real GPU replaces the model's name and limits with its own.
static void start_engine(Device *device, const DeviceOptions *options) {
    Engine *engine = device->engine = options->new_engine((EngineHost){
        .model = options->model,
        .recorder = options->recorder,
        .allocations = &device->memory.allocations,
        .declarations = options->declarations,
        .host_lines = {locate_site, &device->diagnostics.sites},
        .checks = options->checks,
        .keeps_going = options->keeps_going,
        .jobs = options->jobs,
        .sample_blocks = options->sample_blocks,
        .context = device,
        .progress = on_progress,
        .output = on_kernel_output,
        .hooks = options->test_io ? &options->test_io->hooks : NULL,
    });
    const Hardware *hardware = engine->hardware;
    device->model = options->model;
    device->driver.greatest_priority = SIMULATED_GREATEST_PRIORITY;
    if (hardware) {
        device->real_model = *options->model;
        device->real_properties = real_gpu_properties(engine);
        real_gpu_describe(&device->real_properties, &device->real_model);
        device->model = &device->real_model;
        device->driver = (WireDriverFacts){hardware->driver_version, hardware->greatest_priority};
    } else {
        model_describe(options->model, &device->reel->gpu);
    }
    free(device->reel->device_name);
    device->reel->device_name = alloc_string(device->model->name);
    device->reel->measured_times = hardware != NULL;
}

Device *device_new(DeviceOptions options) {
    assert(options.count >= 1 && options.count <= LIMIT_DEVICES);
    Device *device = alloc_zeroed(1, sizeof *device);
    device->needed_capability = options.needed_capability;
    device->reel = options.reel;
    device->test_io = options.test_io;
    device->compilations.compiler = options.compiler;
    device->context_count = options.count;
    device->tracee = (Tracee){options.link, unprotect_all_pages, &device->races.guard};
    device->diagnostics = (HostDiagnostics){.reel = options.reel,
                                            .sites = {.executable = options.executable,
                                                      .tools = options.line_tools,
                                                      .reel = options.reel}};
    start_engine(device, &options);
    for (uint32_t i = 0; i < options.count; i++)
        context_reset(device, i);
    device->memory.engine = device->engine;
    device->memory.tracee = &device->tracee;
    device->memory.device_limit =
        options.test_io ? LIMIT_GRADED_DEVICE_BYTES : device->model->memory.global_bytes;
    device->memory.host_limit =
        options.test_io ? LIMIT_GRADED_HOST_SHARED_BYTES : LIMIT_HOST_SHARED_BYTES;
    streams_init(&device->streams);
    device->timeline = (OperationTimeline){.model = options.model,
                                           .sm_count = device->model->sm_count,
                                           .engine = device->engine,
                                           .streams = &device->streams,
                                           .reel = options.reel};
    device->arrows = (WaitArrows){.streams = &device->streams, .reel = options.reel};
    device->races = (StreamRaces){
        .is_enabled = options.checks_order,
        .streams = &device->streams,
        .allocations = &device->memory.allocations,
        .reporter = {.diagnostics = &device->diagnostics, .streams = &device->streams},
        .guard = {.tracee = &device->tracee, .allocations = &device->memory.allocations}};
    device->memory_checks =
        (MemoryChecks){.is_enabled = options.checks && device->engine->find_definedness,
                       .is_graded = options.test_io != NULL,
                       .has_several_devices = options.count > 1,
                       .memory = &device->memory,
                       .diagnostics = &device->diagnostics,
                       .declarations = options.declarations};
    device->timing = (HostTiming){.is_enabled = options.checks,
                                  .streams = &device->streams,
                                  .diagnostics = &device->diagnostics};
    device->readback = (ReadbackMask){.test_io = options.test_io, .memory = &device->memory};
    return device;
}

#define STICKY_POLICY(name, Type, sticky, validate) [REQUEST_##name] = (sticky),
static const StickyPolicy STICKY_POLICIES[REQUEST_KIND_COUNT] = {REQUEST_TABLE(STICKY_POLICY)};

static cudaError_t refuse_request(ApiCall *call) {
    return refuse(call, "the program sent a request that its runtime library never makes");
}

#define CALL_HANDLER(name, ...)                                                                    \
    case REQUEST_##name:                                                                           \
        return serve_##name(call, &request->name);

// A loop that waits for a count from the device never ends once every copy fails. A graded case is
// already lost by then, so it need not run to its time limit.
static cudaError_t fail_with_sticky_error(ApiCall *call) {
    if (++call->context->sticky_failures > LIMIT_GRADED_CALLS_AFTER_FAULT && call->device->test_io)
        diagnostics_stop_run(&call->device->diagnostics, ENDING_TIMED_OUT,
                             alloc_string("in a loop of calls that fail after a kernel's fault"));
    return call->context->sticky_error;
}

static cudaError_t dispatch(ApiCall *call, const WireRequest *request) {
    if (!call->context)
        return refuse_request(call);
    if (call->device->test_io && driver_is_needed(request))
        return refuse(call,
                      "%s needs the driver API or NVRTC, which a lab submission cannot use. Write "
                      "kernels in the submitted files, and call the runtime API",
                      call->name);
    if (!memory_agree_on_addresses(&call->device->memory))
        return refuse(call,
                      "the NVIDIA driver has no addresses to give that the program is not using. "
                      "Check `ulimit -v`, or leave out `--engine gpu`");
    if (STICKY_POLICIES[request->kind] == STICKY_FAILS && call->context->sticky_error_is_seen)
        return fail_with_sticky_error(call);
    switch (request->kind) {
        REQUEST_TABLE(CALL_HANDLER)
    default:
        return refuse_request(call);
    }
}

// A sticky error needs no note: the kernel that caused it has a finding.
static bool needs_note(const ApiCall *call, cudaError_t error) {
    if (error == cudaSuccess || error == cudaErrorNotReady || call->is_explained)
        return false;
    for (uint32_t i = 0; i < call->device->context_count; i++)
        if (error == call->device->contexts[i].sticky_error)
            return false;
    return true;
}

bool device_serve(Device *device, const WireRequest *request, uint32_t *status) {
    assert(request->kind < REQUEST_KIND_COUNT);
    ApiCall call = {.device = device,
                    .context = context_find(device, request->device),
                    .thread = request->thread,
                    .is_per_thread = request->is_per_thread != 0,
                    .toolkit = request->toolkit,
                    .name = request->function,
                    .subject = request->function,
                    .site = call_sites_add(&device->diagnostics.sites, &request->backtrace)};
    host_access_begin_call(&call, request);
    cudaError_t error = dispatch(&call, request);
    if (!device->diagnostics.has_stopped && needs_note(&call, error))
        note_failure(&call, error, "%s", driver_describe_error(&call, error).text);
    host_access_end_call(device, request);
    *status = error;
    return !device->diagnostics.has_stopped;
}

char *device_describe_line(Device *device, const WireBacktrace *backtrace) {
    HostDiagnostics *diagnostics = &device->diagnostics;
    return diagnostics_describe_site(diagnostics, call_sites_add(&diagnostics->sites, backtrace));
}

bool device_explain_fault(Device *device, uint64_t address, const WireBacktrace *backtrace) {
    HostDiagnostics *diagnostics = &device->diagnostics;
    const Allocation *allocation = memory_nearest(&device->memory, address);
    if (allocation)
        diagnostics_report_crash(diagnostics, call_sites_add(&diagnostics->sites, backtrace),
                                 allocation, address);
    return allocation != NULL;
}

void device_finish(Device *device, int output, int errors) {
    if (device->test_io && !device->test_io->is_done)
        test_case_collect(device->test_io, &device->readback);
    timing_finish(&device->timing);
    memory_checks_finish(&device->memory_checks);
    printf_buffer_finish(&device->printf_buffer, device->reel, output, errors);
    timeline_add_host_lines(&device->timeline, &device->diagnostics.sites);
    wait_arrows_add_host_lines(&device->arrows, &device->diagnostics.sites);
}

void device_free(Device *device) {
    release_allocations(device, NULL, REEL_NONE);
    device->engine->destroy(device->engine);
    modules_free(&device->modules);
    driver_modules_free(&device->driver_modules);
    compilations_free(&device->compilations);
    texture_table_free(&device->textures);
    readback_free(&device->readback);
    host_access_free(device);
    stream_races_free(&device->races);
    wait_arrows_free(&device->arrows);
    timeline_free(&device->timeline);
    timing_free(&device->timing);
    streams_free(&device->streams);
    memory_free(&device->memory);
    printf_buffer_free(&device->printf_buffer);
    call_sites_free(&device->diagnostics.sites);
    free(device);
}
