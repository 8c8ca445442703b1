// A run from end to end: start the program, serve its calls, and wait for it to exit.
#include "tracer/host/session/session.h"
#include "tracer/model/description.h"

#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/cpu/cpu.h"
#include "tracer/gpu/gpu.h"
#include "tracer/host/compile/mpi.h"
#include "tracer/host/project/built_program.h"
#include "tracer/host/session/ending.h"
#include "tracer/host/session/monitor.h"
#include "tracer/platform/packet_socket.h"
#include "tracer/platform/process.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The time that a program has once it is told to end, to flush its output and report where it was.
static const double GRACE_SECONDS = 1;

typedef struct {
    const char *name;
    Engine *(*create)(EngineHost host);
    bool (*prepare)(Error *error); // NULL if it needs nothing
    bool can_check;
} EngineEntry;

static const EngineEntry ENGINES[] = {
    [ENGINE_CPU] = {"cpu", cpu_engine_new, NULL, true},
    [ENGINE_GPU] = {"gpu", gpu_engine_new, gpu_engine_prepare, false},
    [ENGINE_GPU_UNTRACED] = {"gpu", gpu_engine_new_untraced, gpu_engine_prepare, false},
};

typedef struct {
    const SessionOptions *options;
    const CompiledProgram *program;
    Reel *reel;
    Device *device;
    SharedFile file;
    SharedPages window;
    WireLink link;
    Child child;
    RunMonitor monitor;
    double grace_ends; // 0 until the program has been told to end
} Session;

SessionOptions session_defaults(void) {
    return (SessionOptions){.descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                            .engine = ENGINE_CPU,
                            .model = description_default(),
                            .checks = true,
                            .device_count = 1,
                            .recorder = {.budget_bytes = LIMIT_DEFAULT_RECORDING_BYTES},
                            .progress = true};
}

uint32_t session_default_jobs(void) {
    size_t cores = process_processor_count();
    return cores < LIMIT_JOBS ? (uint32_t)cores : LIMIT_JOBS;
}

static bool can_sample(const SessionOptions *options) {
    return options->engine == ENGINE_CPU && !options->test_io;
}

static bool check_options(const SessionOptions *options, Error *error) {
    if (options->sample_blocks > 0 && !can_sample(options))
        return error_set(error, "a graded run, or one on a real GPU, cannot skip blocks");
    if (ENGINES[options->engine].prepare && !ENGINES[options->engine].prepare(error))
        return false;
    if (options->device_count < 1 || options->device_count > LIMIT_DEVICES)
        return error_set(error, "warpreel simulates from 1 to %d devices", LIMIT_DEVICES);
    return true;
}

static bool keep_waiting(void *context) {
    Session *session = context;
    if (child_has_ended(&session->child))
        return false;
    return session->grace_ends > 0 ? monitor_now() < session->grace_ends
                                   : monitor_stop_request(&session->monitor) == STOP_NO;
}

// One call can send any number of commands, so a request to stop is checked here too.
static bool is_gone(void *context) {
    Session *session = context;
    if (session->link.state == LINK_OPEN && monitor_stop_request(&session->monitor) != STOP_NO)
        session->link.state = LINK_CLOSED;
    return session->link.state != LINK_OPEN;
}

static bool send_command(void *context, WireCommand command) {
    return !is_gone(context) && link_command(&((Session *)context)->link, command);
}

// Another thread of the program may end it in the middle of a launch.
static StopRequest on_progress(void *context, const Launch *launch, uint64_t blocks_done) {
    Session *session = context;
    session->monitor.launches = session->reel->launches.count;
    monitor_show_progress(&session->monitor, launch, blocks_done);
    if (session->options->test_io)
        monitor_pause(&session->monitor, launch != NULL);
    StopRequest stop = monitor_stop_request(&session->monitor);
    return stop == STOP_NO && child_has_ended(&session->child) ? STOP_INTERRUPT : stop;
}

// The program is named after its first file, as it would be if the user had built it.
static char *program_name(const SessionOptions *options) {
    if (options->program)
        return alloc_string(options->program_name ? options->program_name : options->program);
    const char *name =
        options->compile.file_count > 0 ? file_base_name(options->compile.files[0]) : "a.out";
    const char *dot = options->compile.file_count > 0 ? strrchr(name, '.') : NULL;
    return text_format("./%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

static bool start_child(Session *session, int socket, Error *error) {
    const SessionOptions *options = session->options;
    char **words = alloc_zeroed(options->argument_count + 2, sizeof *words);
    words[0] = program_name(options);
    for (size_t i = 0; i < options->argument_count; i++)
        words[i + 1] = options->arguments[i];
    ChildRequest request = {.executable = session->program->executable,
                            .argv = words,
                            .standard = options->descriptors,
                            .inherited = {socket, session->file.descriptor},
                            .inherited_variable = WIRE_VARIABLE,
                            .confinement = options->confinement};
    fflush(NULL);
    bool started = child_start(&request, &session->child, error);
    free(words[0]);
    free((void *)words);
    return started;
}

static bool launch_program(Session *session, Error *error) {
    if (!shared_file_map(&session->file, WIRE_WINDOW_BYTES, &session->window))
        return error_set(error, "cannot make memory to share with the program. Check `ulimit -f`");
    int ends[2];
    if (!packet_socket_pair(ends))
        return error_set(error, "cannot make a socket for the program: %s", strerror(errno));
    session->link = (WireLink){.socket = ends[0], .keep_waiting = keep_waiting, .context = session};
    bool started = start_child(session, ends[1], error);
    close(ends[1]);
    return started;
}

static void replace(char **string, const char *value) {
    free(*string);
    *string = alloc_string(value);
}

static Reel *begin_reel(const CompiledProgram *program, const SessionOptions *options) {
    Reel *reel = reel_new();
    replace(&reel->engine, ENGINES[options->engine].name);
    replace(&reel->compiler, program->compiler);
    reel->reads_only_local_sources = options->test_io != NULL;
    reel->carried_sources = program->sources.items;
    reel->carried_count = program->sources.count;
    reel->checked = options->checks && ENGINES[options->engine].can_check;
    for (size_t i = 0; i < program->notes.count; i++)
        reel_note(reel, "%s", program->notes.items[i]);
    return reel;
}

// Returns false if the device ended the run.
static bool serve(Session *session) {
    WireRequest request;
    while (link_receive(&session->link, &request) && !is_gone(session)) {
        uint32_t status = 0;
        if (!device_serve(session->device, &request, &status))
            return false;
        link_command(&session->link, (WireCommand){COMMAND_RETURN, .status = status});
    }
    return true;
}

static void wait_for_child(Session *session) {
    enum { MAX_DELAY_MILLISECONDS = 20 };
    for (int delay = 1; keep_waiting(session); delay += delay < MAX_DELAY_MILLISECONDS)
        poll(NULL, 0, delay);
}

// Returns whether the program was still running, and had to be stopped.
static bool end_program(Session *session, bool is_urgent) {
    if (!is_urgent)
        wait_for_child(session);
    bool is_running = !child_has_ended(&session->child);
    session->grace_ends = monitor_now() + GRACE_SECONDS;
    // After Ctrl-C it is already exiting, from the same signal. If confined, it cannot catch
    // SIGTERM.
    if (is_running && session->link.state != LINK_SIGNALLED)
        child_send_signal(&session->child, session->options->confinement ? SIGABRT : SIGTERM);
    link_await_signal_report(&session->link);
    wait_for_child(session);
    child_kill(&session->child);
    return is_running;
}

// Leaves SIGXCPU only for a program that used up its time. One that blocks that signal gets SIGKILL
// a second later.
static void settle_signal(Child *child, const Confinement *confinement) {
    bool is_spent = process_reached_cpu_limit(&child->usage, confinement->limits.cpu_seconds);
    if (child->signal == SIGKILL || child->signal == SIGXCPU)
        child->signal = is_spent ? SIGXCPU : SIGKILL;
}

// Adds what the engine and the recorder need of any code.
static CompileRequest complete_request(CompileRequest request, const SessionOptions *options) {
    request.own_maths = options->engine != ENGINE_CPU;
    request.wants_twins = options->recorder.keeps_contents;
    request.capability = options->engine == ENGINE_CPU ? options->model->compute_capability : 0;
    return request;
}

// For NVRTC, with the compiler that built the program, if either of ours did.
static bool compile_for_program(void *context, const DeviceSource *source, DeviceCode *code,
                                Error *error) {
    const Session *session = context;
    CompileRequest request = {.compiler = session->options->compile.compiler};
    if (text_starts_with(session->program->compiler, "nvcc"))
        request.compiler = COMPILER_NVCC;
    else if (text_starts_with(session->program->compiler, "clang"))
        request.compiler = COMPILER_CLANG;
    request = complete_request(request, session->options);
    return compile_device_code(&request, source, code, error);
}

static void trace(Session *session) {
    const SessionOptions *options = session->options;
    RecorderOptions recording = options->recorder;
    recording.twins = &session->program->twins;
    Recorder *recorder = recorder_new(session->reel, recording);
    session->device = device_new(
        (DeviceOptions){.model = options->model,
                        .reel = session->reel,
                        .recorder = recorder,
                        .declarations = session->program->declarations,
                        .executable = session->program->executable,
                        .needed_capability = session->program->capability,
                        .new_engine = ENGINES[options->engine].create,
                        .checks = session->reel->checked,
                        .checks_order = options->checks,
                        .keeps_going = options->keeps_going,
                        .jobs = options->jobs,
                        .sample_blocks = options->sample_blocks,
                        .count = options->device_count,
                        .test_io = options->test_io,
                        .compiler = {options->confinement ? NULL : compile_for_program, session},
                        .line_tools = options->confinement ? options->confinement->tools : NULL,
                        .link = {.file = &session->file,
                                 .window = session->window.bytes,
                                 .context = session,
                                 .send = send_command,
                                 .is_gone = is_gone,
                                 .progress = on_progress}});
    ExitDetails details = {
        .timeout = options->timeout_seconds, .link = &session->link, .child = &session->child};
    details.device_stopped = !serve(session);
    StopRequest stop = monitor_stop_request(&session->monitor);
    Phrase many = monitor_describe_launches(&session->monitor);
    Phrase advice = monitor_suggest_sample(&session->monitor);
    bool is_urgent = details.device_stopped || session->link.state == LINK_BROKEN;
    details.was_stopped = end_program(session, is_urgent);
    if (options->confinement)
        settle_signal(&session->child, options->confinement);
    details.stop = is_urgent ? stop : monitor_stop_request(&session->monitor);
    // A grader's feedback must not depend on the machine's speed.
    Phrase progress = monitor_describe_launch(&session->monitor);
    details.progress = options->test_io ? NULL : progress.text;
    details.launches = options->test_io ? "" : many.text;
    details.advice = advice.text;
    ending_record(session->reel, session->device, &details);
    device_finish(session->device, options->descriptors[1], options->descriptors[2]);
    device_free(session->device);
    recorder_free(recorder);
}

Reel *session_run_compiled(const CompiledProgram *program, const SessionOptions *options,
                           Error *error) {
    Session session = {.options = options, .program = program, .link = {.socket = -1}};
    if (!check_options(options, error) || !shared_file_open(&session.file, error))
        return NULL;
    monitor_begin(&session.monitor, options->test_io ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC,
                  options->timeout_seconds, options->progress);
    session.monitor.can_sample = can_sample(options);
    if (launch_program(&session, error)) {
        session.reel = begin_reel(program, options);
        trace(&session);
        session.reel->carried_count = 0;
    }
    monitor_end(&session.monitor);
    if (session.link.socket >= 0)
        close(session.link.socket);
    if (session.window.size > 0)
        shared_file_release(&session.file, session.window);
    shared_file_close(&session.file);
    return session.reel;
}

Reel *session_run(const SessionOptions *options, Error *error) {
    CompiledProgram program = {0};
    CompileRequest request = complete_request(options->compile, options);
    bool is_ready =
        check_options(options, error) &&
        (options->program ? built_program_load(options->program, &request, &program, error)
                          : compile_program(&request, &program, error));
    if (program.uses_mpi)
        mpi_set_environment();
    Reel *reel = is_ready ? session_run_compiled(&program, options, error) : NULL;
    compiled_program_free(&program);
    return reel;
}
