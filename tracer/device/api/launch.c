// A launch: check its configuration, fetch its arguments, run it, and record its outcome.
#include "tracer/base/utf8.h"
#include "tracer/device/api/launch_check.h"
#include "tracer/device/api/state.h"

#include <stdlib.h>
#include <string.h>

// Reads each argument from the program, into its place in the kernel's parameter space.
static bool fetch_arguments(ApiCall *call, WireAddress pointers, const PtxFunction *function,
                            uint8_t *parameters) {
    uint8_t *window = call->device->tracee.link.window;
    size_t count = function->parameters.count;
    if (count > LIMIT_PARAMETER_BYTES)
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = (uint32_t)function->parameters.items[i].size;
        memcpy(window + i * sizeof size, &size, sizeof size);
    }
    WireCommand gather = {COMMAND_GATHER, .gather = {pointers, count}};
    if (count > 0 && !tracee_command(&call->device->tracee, gather))
        return false;
    const uint8_t *next = window + count * sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) {
        const PtxVariable *parameter = &function->parameters.items[i];
        memcpy(parameters + parameter->address, next, parameter->size);
        next += parameter->size;
    }
    return true;
}

static cudaError_t read_arguments(ApiCall *call, const WireLaunch *args, const LoadedKernel *kernel,
                                  uint8_t *parameters) {
    uint32_t size = kernel->function->parameter_bytes;
    HostMistake mistake = launch_mistake(
        cudaErrorInvalidValue,
        args->is_packed ? "Put all the arguments in the buffer, each aligned as in a struct."
                        : "Pass an array that holds the address of each argument.");
    if (args->is_packed && args->packed_bytes < size)
        return report_mistake(call, mistake,
                              "%s never runs: it takes %u bytes of arguments, and the buffer in "
                              "`extra` has %" PRIu64 ".",
                              kernel->name, size, args->packed_bytes);
    if (args->is_packed ? tracee_read(&call->device->tracee, args->arguments, parameters, size)
                        : fetch_arguments(call, args->arguments, kernel->function, parameters))
        return cudaSuccess;
    return report_mistake(call, mistake, "%s never runs: its arguments cannot be read.",
                          kernel->name);
}

static void apply_outcome(ApiCall *call, const LoadedKernel *kernel, LaunchResult result,
                          const Error *error) {
    switch (result.outcome) {
    case LAUNCH_COMPLETED:
    case LAUNCH_ABANDONED:
        break;
    case LAUNCH_FAULTED:
        call->context->sticky_error =
            result.sticky ? (cudaError_t)result.sticky : cudaErrorLaunchFailure;
        break;
    case LAUNCH_HUNG:
        diagnostics_stop_run(&call->device->diagnostics, ENDING_TIMED_OUT,
                             text_format("in the kernel %s", kernel->name));
        break;
    case LAUNCH_INTERRUPTED:
        diagnostics_stop_run(&call->device->diagnostics, ENDING_INTERRUPTED,
                             text_format("in the kernel %s", kernel->name));
        break;
    default:
        diagnostics_stop_run(&call->device->diagnostics, ENDING_REFUSED,
                             alloc_string(error->message));
    }
}

// Whether the host can poll a flag that the kernel sets after a fence for the whole system. With
// no footprint, any use of that scope counts.
static bool may_signal_host(const Device *device, const Launch *launch,
                            const Footprint *footprint) {
    const PtxFunction *kernel = launch->kernel;
    if (!footprint)
        return memmem(kernel->module->text + kernel->body_start,
                      kernel->body_end - kernel->body_start, ".sys", strlen(".sys")) != NULL;
    for (size_t i = 0; footprint->flags.has_system_fence && i < footprint->uses.count; i++) {
        const MemoryUse *use = &footprint->uses.items[i];
        const Allocation *allocation = allocations_find(&device->memory.allocations, use->address);
        if (allocation && TOUCH_MODES[use->mode].writes && !memory_is_device_only(allocation->kind))
            return true;
    }
    return false;
}

static void add_to_stream(ApiCall *call, const Launch *launch, CudaStream *stream,
                          LaunchResult result) {
    Device *device = call->device;
    if (result.index == REEL_NONE)
        return;
    StreamOperation operation =
        describe_operation(call, "kernel", timeline_next_index(&device->timeline));
    operation.launch = result.index;
    issue_operation(device, stream, operation);
    timing_note_call(&device->timing, call->thread, TIMING_ISSUE, &stream->last);
    timeline_add_launch(&device->timeline, stream, call->site, dim3_volume(launch->grid), result);
    if (result.footprint)
        stream_races_add(&device->races, stream, result.footprint);
    if (may_signal_host(device, launch, result.footprint))
        streams_signal_host(&device->streams, stream);
}

static void run_launch(ApiCall *call, const LoadedKernel *kernel, const Launch *launch,
                       CudaStream *stream) {
    Device *device = call->device;
    bool is_restricted = readback_is_restricted(&device->readback, NULL);
    memory_checks_before_launch(&device->memory_checks);
    call->context->heap_is_in_use |= kernel->footprint.uses_heap;
    launch_check_peers(call, kernel, launch->parameters);
    registered_fetch(&device->memory.registrations, &device->tracee);
    readback_begin_operation(&device->readback, is_restricted);

    Error error = {""};
    tracee_progress(&device->tracee, launch, 0);
    LaunchResult result = device->engine->launch(device->engine, launch, &error);
    tracee_progress(&device->tracee, NULL, 0);
    memory_checks_after_launch(&device->memory_checks, launch, result);

    readback_end_operation(&device->readback, is_restricted);
    registered_write_back(&device->memory.registrations, &device->tracee);
    add_to_stream(call, launch, stream, result);
    apply_outcome(call, kernel, result, &error);
}

static Launch describe_launch(const ApiCall *call, const WireLaunch *args,
                              const LoadedKernel *kernel, const CudaStream *stream) {
    return (Launch){.modules = kernel->modules->items,
                    .module_count = kernel->modules->count,
                    .kernel = kernel->function,
                    .grid = {args->grid[0], args->grid[1], args->grid[2]},
                    .block = {args->block[0], args->block[1], args->block[2]},
                    .dynamic_shared_bytes = args->shared_bytes,
                    .cooperative = args->is_cooperative != 0,
                    .device = call->context->ordinal,
                    .stream = stream ? stream->id : 0,
                    .call = call->site,
                    .textures = call->device->textures.objects.items,
                    .texture_count = call->device->textures.objects.count,
                    .limits = call->context->limits};
}

static cudaError_t report_no_kernel(ApiCall *call) {
    if (call->device->diagnostics.has_stopped)
        return cudaErrorInvalidPtx;
    if (driver_is_call(call->name))
        return report_mistake(
            call,
            launch_mistake(cudaErrorInvalidResourceHandle,
                           "Check that cuModuleGetFunction succeeded, and launch the kernel in its "
                           "module's context, before cuModuleUnload or cuCtxDestroy."),
            "The function given to %s is no kernel of a module that is loaded on this device.",
            call->name);
    return report_mistake(
        call,
        launch_mistake(cudaErrorInvalidDeviceFunction,
                       "Launch a __global__ function that is defined in one of the files."),
        "The function that is launched is not a kernel of this program.");
}

cudaError_t serve_launch(ApiCall *call, const WireLaunch *args) {
    if (!driver_is_call(call->name))
        call->subject = "the launch";
    const LoadedKernel *kernel = modules_find_kernel(call, args->kernel);
    if (!kernel)
        return report_no_kernel(call);
    CudaStream *stream = resolve_stream(call, args->stream);
    Launch launch = describe_launch(call, args, kernel, stream);
    cudaError_t error = launch_check_configuration(call, kernel, &launch, stream);
    // Work that is queued behind a failed kernel never runs.
    if (error || call->context->sticky_error)
        return error;
    _Alignas(16) uint8_t parameters[LIMIT_PARAMETER_BYTES];
    memset(parameters, 0, kernel->function->parameter_bytes);
    error = read_arguments(call, args, kernel, parameters);
    if (error)
        return error;
    char *range = utf8_repair(args->range, strlen(args->range));
    launch.parameters = parameters;
    launch.range = range;
    launch.usage = &(LaunchUsage){0};
    run_launch(call, kernel, &launch, stream);
    free(range);
    return cudaSuccess;
}
