// A launch: check its configuration, fetch its arguments, run it, and record its outcome.
#include "tracer/base/utf8.h"
#include "tracer/device/api/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static HostMistake bad_launch(cudaError_t error, const char *advice) {
    return (HostMistake){FINDING_INVALID_LAUNCH, error, advice, NULL};
}

static cudaError_t check_block(ApiCall *call, const LoadedKernel *kernel, Dim3 block) {
    const char *advice = "Use smaller blocks and more of them, such as 256 threads or 16 by 16. "
                         "The number of blocks comes first: kernel<<<blocks, threads>>>.";
    HostMistake mistake = bad_launch(cudaErrorInvalidConfiguration, advice);
    const LaunchModel *limits = &call->device->model->launch;
    double threads = (double)block.x * block.y * block.z;
    char shape[64] = "";
    if (block.y != 1 || block.z != 1)
        snprintf(shape, sizeof shape, " (%u x %u x %u)", block.x, block.y, block.z);
    if (threads == 0) {
        mistake.advice = "Every dimension of a block is at least 1; an unused one is 1, not 0.";
        return report_mistake(call, mistake, "%s never runs: its blocks have no threads%s.",
                              kernel->name, shape);
    }
    if (threads > limits->max_block_threads)
        return report_mistake(call, mistake,
                              "%s never runs: its blocks have %.0f threads%s, and the limit is %u.",
                              kernel->name, threads, shape, limits->max_block_threads);
    if (block.z > limits->max_block.z)
        return report_mistake(call, mistake,
                              "%s never runs: blockDim.z is %u, and the limit is %u.", kernel->name,
                              block.z, limits->max_block.z);
    uint32_t limit = kernel->facts.most_threads;
    if (threads > limit && limit != kernel->function->max_threads)
        return report_mistake(
            call,
            bad_launch(cudaErrorLaunchOutOfResources,
                       "Use smaller blocks, or give the kernel __launch_bounds__."),
            "%s never runs: its blocks have %.0f threads, and at %u registers each only %u fit.",
            kernel->name, threads, kernel->facts.registers, limit);
    if (threads > limit)
        return report_mistake(
            call, bad_launch(cudaErrorInvalidValue, "Use smaller blocks, or raise the bound."),
            "%s never runs: its blocks have %.0f threads, and its __launch_bounds__ "
            "allow %u.",
            kernel->name, threads, limit);
    return cudaSuccess;
}

static cudaError_t check_grid(ApiCall *call, const LoadedKernel *kernel, Dim3 grid) {
    if (grid.x == 0 || grid.y == 0 || grid.z == 0) {
        const char *advice = "Round the number of blocks up, as in (count + threads - 1) / "
                             "threads, and skip the launch when there is nothing to do. An unused "
                             "dimension is 1, not 0.";
        return report_mistake(call, bad_launch(cudaErrorInvalidConfiguration, advice),
                              "%s never runs: its grid has no blocks (%u x %u x %u).", kernel->name,
                              grid.x, grid.y, grid.z);
    }
    Dim3 limit = call->device->model->launch.max_grid;
    if (grid.x > limit.x || grid.y > limit.y || grid.z > limit.z) {
        const char *advice = "Put the long dimension in x, or let each block loop over several "
                             "parts. A negative count becomes a huge one.";
        return report_mistake(call, bad_launch(cudaErrorInvalidConfiguration, advice),
                              "%s never runs: its grid is %u x %u x %u blocks, and the limit is "
                              "%u x %u x %u.",
                              kernel->name, grid.x, grid.y, grid.z, limit.x, limit.y, limit.z);
    }
    return cudaSuccess;
}

static cudaError_t check_shared(ApiCall *call, const LoadedKernel *kernel, uint64_t dynamic_bytes) {
    uint64_t static_bytes = kernel->footprint.static_shared_bytes;
    uint64_t limit = call->device->model->launch.shared_bytes;
    if (static_bytes <= limit && dynamic_bytes <= kernel->max_dynamic_shared_bytes)
        return cudaSuccess;
    const char *advice = "Shared memory is for one block's tile, not the whole array. For more "
                         "than 48 KiB make it dynamic, and first call cudaFuncSetAttribute with "
                         "cudaFuncAttributeMaxDynamicSharedMemorySize.";
    return report_mistake(call, bad_launch(cudaErrorInvalidValue, advice),
                          "%s never runs: a block asks for %" PRIu64
                          " bytes of dynamic and %" PRIu64
                          " of static shared memory, and may have %" PRIu64 " in all.",
                          kernel->name, dynamic_bytes, static_bytes,
                          smaller(static_bytes, limit) + kernel->max_dynamic_shared_bytes);
}

static cudaError_t check_residency(ApiCall *call, const LoadedKernel *kernel,
                                   const Launch *launch) {
    if (!launch->cooperative)
        return cudaSuccess;
    uint64_t limit =
        call->device->sm_count * kernel_occupancy(call->device, kernel, dim3_volume(launch->block),
                                                  launch->dynamic_shared_bytes);
    if (dim3_volume(launch->grid) <= limit)
        return cudaSuccess;
    const char *advice = "Size the grid as multiProcessorCount times the answer of "
                         "cudaOccupancyMaxActiveBlocksPerMultiprocessor, and loop over the rest.";
    return report_mistake(call, bad_launch(cudaErrorCooperativeLaunchTooLarge, advice),
                          "%s never runs: all %" PRIu64
                          " blocks of a cooperative launch must be on the "
                          "device at once, and only %" PRIu64 " fit.",
                          kernel->name, dim3_volume(launch->grid), limit);
}

static cudaError_t check_stream(ApiCall *call, const LoadedKernel *kernel,
                                const CudaStream *stream) {
    if (stream && stream->ordinal == call->context->ordinal)
        return cudaSuccess;
    const char *advice = "Create the stream on the device that is current at the launch, and "
                         "destroy it only after its last use.";
    return report_mistake(
        call, bad_launch(cudaErrorInvalidResourceHandle, advice), "%s never runs: its stream %s.",
        kernel->name, stream ? "belongs to another device" : "was never created, or is destroyed");
}

static cudaError_t check_limits(ApiCall *call, const LoadedKernel *kernel, const Launch *launch) {
    if (call->device->launch_count++ >= LIMIT_LAUNCHES)
        return refuse(call,
                      "the program launches more than %d kernels, which is warpreel's limit. "
                      "Run it with fewer iterations",
                      LIMIT_LAUNCHES);
    if (dim3_volume(launch->grid) > LIMIT_LAUNCH_THREADS / dim3_volume(launch->block))
        return refuse(call,
                      "%s is launched with %" PRIu64 " blocks of %" PRIu64 " threads, and "
                      "warpreel's limit is %" PRIu64 " threads. Run it on a smaller input",
                      kernel->name, dim3_volume(launch->grid), dim3_volume(launch->block),
                      LIMIT_LAUNCH_THREADS);
    if (kernel->function->parameter_bytes > LIMIT_PARAMETER_BYTES)
        return refuse(call, "%s takes %u bytes of arguments, and the limit is %d", kernel->name,
                      kernel->function->parameter_bytes, LIMIT_PARAMETER_BYTES);
    return cudaSuccess;
}

static cudaError_t check_launch(ApiCall *call, const LoadedKernel *kernel, const Launch *launch,
                                const CudaStream *stream) {
    cudaError_t error = check_block(call, kernel, launch->block);
    error = error ? error : check_grid(call, kernel, launch->grid);
    error = error ? error : check_shared(call, kernel, launch->dynamic_shared_bytes);
    error = error ? error : check_residency(call, kernel, launch);
    error = error ? error : check_stream(call, kernel, stream);
    return error ? error : check_limits(call, kernel, launch);
}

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

// All devices share one address space here, so the engine would let such a pointer work.
static void check_peers(ApiCall *call, const LoadedKernel *kernel, const uint8_t *parameters) {
    uint32_t reachable = call->context->peers | 1U << call->context->ordinal;
    for (size_t i = 0; i < kernel->function->parameters.count; i++) {
        const PtxVariable *parameter = &kernel->function->parameters.items[i];
        uint64_t address = 0;
        if (parameter->size == sizeof address)
            memcpy(&address, parameters + parameter->address, sizeof address);
        const Allocation *allocation = allocations_find(&call->device->memory.allocations, address);
        if (!allocation || allocation->kind != MEMORY_DEVICE || reachable >> allocation->device & 1)
            continue;
        const char *advice = "Call cudaSetDevice before both the allocation and the launch, copy "
                             "the data with cudaMemcpyPeer, or call cudaDeviceEnablePeerAccess.";
        report_mistake(
            call, (HostMistake){FINDING_INVALID_POINTER, cudaSuccess, advice, allocation},
            "%s runs on device %u, but its argument %zu points to the memory of device %u.",
            kernel->name, call->context->ordinal, i + 1, allocation->device);
    }
}

static void apply_outcome(ApiCall *call, const LoadedKernel *kernel, LaunchResult result,
                          const Error *error) {
    switch (result.outcome) {
    case LAUNCH_COMPLETED:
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

static void run_launch(ApiCall *call, const LoadedKernel *kernel, const Launch *launch,
                       CudaStream *stream) {
    Device *device = call->device;
    bool is_restricted = readback_is_restricted(&device->readback, NULL);
    check_peers(call, kernel, launch->parameters);
    registered_fetch(&device->memory.registrations, &device->tracee);
    readback_begin_operation(&device->readback, is_restricted);
    pending_writes_before_launch(&device->pending_writes, call->site, launch->parameters,
                                 kernel->function->parameter_bytes);

    Error error = {""};
    tracee_progress(&device->tracee, launch, 0);
    LaunchResult result = device->engine->launch(device->engine, launch, &error);
    tracee_progress(&device->tracee, NULL, 0);

    readback_end_operation(&device->readback, is_restricted);
    registered_write_back(&device->memory.registrations, &device->tracee);
    uint64_t end_ns = 0;
    if (result.index != REEL_NONE)
        end_ns = timeline_add_launch(&device->timeline, stream, call->site,
                                     dim3_volume(launch->grid), result);
    pending_writes_after_launch(&device->pending_writes, end_ns);
    apply_outcome(call, kernel, result, &error);
}

static Launch describe_launch(const ApiCall *call, const WireLaunch *args,
                              const LoadedKernel *kernel, const CudaStream *stream) {
    const LoadedModules *modules = &call->device->modules.loaded[call->context->ordinal];
    return (Launch){.modules = modules->items,
                    .module_count = modules->count,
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
    return report_mistake(
        call,
        bad_launch(cudaErrorInvalidDeviceFunction,
                   "Launch a __global__ function that is defined in one of the files."),
        "The function that is launched is not a kernel of this program.");
}

cudaError_t serve_launch(ApiCall *call, const WireLaunch *args) {
    call->subject = "the launch";
    const LoadedKernel *kernel = modules_find_kernel(call, args->kernel);
    if (!kernel)
        return report_no_kernel(call);
    CudaStream *stream = resolve_stream(call, args->stream);
    Launch launch = describe_launch(call, args, kernel, stream);
    cudaError_t error = check_launch(call, kernel, &launch, stream);
    // Work that is queued behind a failed kernel never runs.
    if (error || call->context->sticky_error)
        return error;
    _Alignas(16) uint8_t parameters[LIMIT_PARAMETER_BYTES];
    memset(parameters, 0, kernel->function->parameter_bytes);
    if (!fetch_arguments(call, args->arguments, kernel->function, parameters))
        return report_mistake(call,
                              bad_launch(cudaErrorInvalidValue,
                                         "Pass an array that holds the address of each argument."),
                              "%s never runs: its arguments cannot be read.", kernel->name);
    char *range = utf8_repair(args->range, strlen(args->range));
    launch.parameters = parameters;
    launch.range = range;
    run_launch(call, kernel, &launch, stream);
    free(range);
    return cudaSuccess;
}
