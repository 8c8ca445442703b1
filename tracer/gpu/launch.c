// A launch on the GPU. The kernel runs with probes, its memory is put back, and it runs again as it
// is. So the program gets the results and the time of the second run alone.
#include "tracer/gpu/driver/capture.h"
#include "tracer/gpu/state.h"

#include <stdlib.h>

// Probes make a function's frame several times larger.
enum { PROBED_STACK_FACTOR = 8, EAGER_LOOKS = 20000, NAP_NANOSECONDS = 200000 };

typedef struct {
    GpuEngine *gpu;
    const Launch *launch;
    GpuKernel *kernel;
    LaunchTrace *trace;
    void **arguments;
    Capture capture;
    LaunchResult result;
    Error *error;
} Flight;

static bool refuse(Flight *flight) {
    flight->result.outcome = LAUNCH_UNSUPPORTED;
    return false;
}

static const char ADVICE[] =
    "Run it without `--engine gpu`: the CPU engine names the line and the thread.";

// Takes over the message.
static void add_finding(const Flight *flight, FindingKind kind, char *message) {
    ReelFinding finding = {kind, SEVERITY_ERROR, message, alloc_string(ADVICE),
                           .launch = trace_launch_index(flight->trace)};
    Reel *reel = gpu_reel(flight->gpu);
    PtxLocation location = flight->kernel->program->location;
    *LIST_ADD(finding.places) =
        (ReelPlace){{location.path ? reel_source(reel, location.path) : REEL_NONE, location.line},
                    alloc_string("somewhere in this kernel: a GPU does not say where"),
                    .site = REEL_NONE};
    reel_add_finding(reel, finding);
}

static void report_fault(const Flight *flight, int code) {
    char *name = ptx_demangle(flight->launch->kernel->name);
    char *message = text_format("The kernel %s faulted on the GPU: %s.", name,
                                card_explain(flight->gpu->card, code));
    if (code == STICKY_ILLEGAL_ADDRESS || code == STICKY_MISALIGNED) {
        add_finding(flight, code == STICKY_MISALIGNED ? FINDING_MISALIGNED : FINDING_OUT_OF_BOUNDS,
                    message);
    } else {
        reel_note(gpu_reel(flight->gpu), "%s %s", message, ADVICE);
        free(message);
    }
    free(name);
}

static StopRequest ask_to_stop(const Flight *flight) {
    const EngineHost *host = &flight->gpu->host;
    capture_pause(&flight->capture, true);
    StopRequest stop = host->progress(host->context, flight->launch, 0);
    capture_pause(&flight->capture, false);
    return stop;
}

// Nothing stops a kernel but the end of its process, so one that must stop is left running.
static bool await(Flight *flight) {
    Card *card = flight->gpu->card;
    int code = CUDA_SUCCESS;
    for (uint64_t looks = 0;
         (code = card->api.cuStreamQuery(card->stream)) == CUDA_ERROR_NOT_READY;) {
        if (++looks < EAGER_LOOKS)
            continue;
        StopRequest stop = ask_to_stop(flight);
        if (stop == STOP_TIMEOUT)
            add_finding(flight, FINDING_HANG,
                        alloc_string("The kernel was still running when time ran out."));
        if (stop != STOP_NO) {
            flight->result.outcome = stop == STOP_TIMEOUT ? LAUNCH_HUNG : LAUNCH_INTERRUPTED;
            card->is_lost = true;
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    // Waiting is what makes the driver print.
    int waited = card->api.cuStreamSynchronize(card->stream);
    code = code ? code : waited;
    if (code == CUDA_SUCCESS)
        return true;
    report_fault(flight, code);
    flight->result.outcome = LAUNCH_FAULTED;
    flight->result.sticky = (StickyError)code;
    card->is_lost = true;
    return false;
}

static bool start(Flight *flight, Build *build) {
    Card *card = flight->gpu->card;
    const Launch *launch = flight->launch;
    if (!builds_refresh(flight->gpu, build, launch, flight->error) ||
        (flight->kernel->prints && !capture_begin(&flight->capture, flight->error)))
        return refuse(flight);
    Dim3 grid = launch->grid, block = launch->block;
    unsigned shared = (unsigned)builds_shared_bytes(build, launch);
    card_start_clock(card);
    int code =
        launch->cooperative
            ? card->api.cuLaunchCooperativeKernel(build->function, grid.x, grid.y, grid.z, block.x,
                                                  block.y, block.z, shared, card->stream,
                                                  flight->arguments)
            : card->api.cuLaunchKernel(build->function, grid.x, grid.y, grid.z, block.x, block.y,
                                       block.z, shared, card->stream, flight->arguments, NULL);
    card_stop_clock(card);
    const char *doing = build->rewritten.places ? "launch a kernel with probes, which --no-trace "
                                                  "leaves out"
                                                : "launch a kernel";
    return card_check(card, code, doing, flight->error) || refuse(flight);
}

static void finish_native(Flight *flight) {
    if (await(flight))
        flight->result.duration_ns = card_read_clock(flight->gpu->card);
}

static bool can_run_twice(GpuEngine *gpu) {
    if (!gpu->has_heap && reach_save(gpu))
        return true;
    reel_note(gpu_reel(gpu),
              "Some kernels were not timed, because %s. The timeline and the program's events show "
              "the far longer time with probes. --no-trace times them.",
              gpu->has_heap ? "what malloc does on the device cannot be undone for a second run"
                            : "the GPU has no room to save their memory for a second run");
    return false;
}

// Gives whether the duration is the native kernel's.
static bool run_traced(Flight *flight) {
    GpuEngine *gpu = flight->gpu;
    Card *card = gpu->card;
    Build *build = recording_open_buffers(gpu, flight->error)
                       ? builds_probed(gpu, flight->kernel, flight->launch, flight->error)
                       : NULL;
    if (!build)
        return refuse(flight);
    Recording recording = {gpu, flight->launch, flight->kernel->program, &build->rewritten,
                           .trace = flight->trace};
    uint64_t began_ns = now_ns();
    bool runs_twice = can_run_twice(gpu);
    if (!recording_begin(&recording, flight->error) || !start(flight, build))
        return refuse(flight);
    bool has_ended = await(flight);
    bool is_fetched = flight->result.outcome != LAUNCH_FAULTED &&
                      recording_fetch(&recording, has_ended ? card->stream : card->side_stream);
    if (has_ended && runs_twice) {
        capture_end(&flight->capture, NULL);
        reach_restore(gpu);
        if (start(flight, &flight->kernel->native))
            finish_native(flight);
    } else if (has_ended) {
        flight->result.duration_ns = card_read_clock(card);
    }
    uint64_t taken_ns = now_ns() - began_ns,
             native_ns = runs_twice ? flight->result.duration_ns : 0;
    trace_set_recording_time(flight->trace, taken_ns > native_ns ? taken_ns - native_ns : 0);
    recording_end(&recording, is_fetched);
    return runs_twice;
}

// The driver refuses to resize a heap or a printf buffer that is in use, as it would the program.
static void set_limits(const Flight *flight) {
    GpuEngine *gpu = flight->gpu;
    for (int i = 0; i < DEVICE_LIMIT_COUNT; i++) {
        bool grows = i == DEVICE_LIMIT_STACK && gpu->traces && flight->kernel->recurs;
        uint64_t wanted = flight->launch->limits[i] * (grows ? PROBED_STACK_FACTOR : 1);
        if (wanted > gpu->limits[i])
            gpu->card->api.cuCtxSetLimit(i, gpu->limits[i] = wanted);
    }
}

static void note_overlap(GpuEngine *gpu, const Launch *launch) {
    if (gpu->first_stream == REEL_NONE)
        gpu->first_stream = launch->stream;
    if (launch->stream != gpu->first_stream || launch->device > 0)
        reel_note(gpu_reel(gpu),
                  "Each kernel and copy was timed alone, on one GPU. Where work in different "
                  "streams or devices overlaps, the timeline and events show a model of that.");
}

// Gives whether the duration is the native kernel's.
static bool run(Flight *flight) {
    GpuEngine *gpu = flight->gpu;
    const PtxFunction *function = flight->launch->kernel;
    uint8_t *parameters = alloc_zeroed(function->parameter_bytes + 1, 1);
    flight->arguments = alloc_zeroed(function->parameters.count + 1, sizeof(void *));
    for (size_t i = 0; i < function->parameters.count; i++)
        flight->arguments[i] = parameters + function->parameters.items[i].address;
    set_limits(flight);
    bool is_native = !gpu->traces;
    if (!reach_begin(gpu, flight->kernel, flight->launch, parameters, flight->error) ||
        (flight->kernel->reads_textures && !textures_refresh(gpu, flight->launch, flight->error)))
        refuse(flight);
    else if (gpu->traces)
        is_native = run_traced(flight);
    else if (start(flight, &flight->kernel->native))
        finish_native(flight);
    capture_end(&flight->capture, &gpu->host);
    reach_end(gpu);
    free((void *)flight->arguments);
    free(parameters);
    return is_native;
}

LaunchResult launch_on_gpu(Engine *engine, const Launch *launch, Error *error) {
    GpuEngine *gpu = (GpuEngine *)engine;
    Flight flight = {gpu, launch, .result = {.index = REEL_NONE}, .error = error};
    if (gpu->card->is_lost)
        error_set(error, "the program launches a kernel after another has faulted. CUDA does not "
                         "allow that, even after cudaDeviceReset");
    else
        flight.kernel = builds_find_kernel(gpu, launch, error);
    if (!flight.kernel)
        return (LaunchResult){LAUNCH_UNSUPPORTED, .index = REEL_NONE};
    note_overlap(gpu, launch);
    flight.trace = trace_launch_begin(&gpu->host, launch, flight.kernel->program);
    bool is_native = run(&flight);
    flight.result.index = trace_launch_end(flight.trace, flight.result.outcome,
                                           is_native ? flight.result.duration_ns : 0);
    return flight.result;
}
