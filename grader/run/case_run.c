#include "grader/run/case_run.h"

#include "grader/run/outputs.h"
#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/utf8.h"
#include "tracer/host/session/session.h"
#include "tracer/platform/machine.h"
#include "tracer/platform/worker.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const Fixture *fixture;
    const CaseData *data;
    CaseRunOptions request;
} CaseJob;

typedef struct {
    CaseResult result;
    Error error; // if the case could not be run
} CaseReply;

static char *case_file_path(const Fixture *fixture, const CaseData *data, const char *ending) {
    return text_format("%s/case-%td.%s", sandbox_private(fixture->sandbox),
                       data->spec - fixture->lab->cases.items, ending);
}

static void add_numbers(TestIo *test_io, const NamedNumbers *numbers, bool are_answers) {
    for (size_t i = 0; i < numbers->count; i++)
        test_io->numbers[test_io->number_count++] =
            (TestNumber){numbers->items[i].name, are_answers ? 0 : numbers->items[i].value,
                         .is_real = numbers->items[i].is_real, .is_answer = are_answers};
}

// The worker ends soon after, so nothing here is freed.
static TestIo test_io_for(const Lab *lab, const CaseData *data, CaseRunOptions request) {
    TestIo test_io = {
        .arrays = alloc_zeroed(data->arrays.count + 1, sizeof(TestArray)),
        .array_count = data->arrays.count,
        .numbers = alloc_zeroed(data->numbers.count + data->answers.count + 1, sizeof(TestNumber)),
        .masks_readback = request.masks_readback,
        .allowed_count_bytes = lab->readback_bytes,
        .skipped_count_bytes = request.skipped_count_bytes};
    for (size_t i = 0; i < data->arrays.count; i++) {
        const CaseArray *array = &data->arrays.items[i];
        uint64_t size = case_array_size(array);
        test_io.arrays[i] = (TestArray){array->record.name,
                                        size,
                                        array->input,
                                        array->record.is_on_host,
                                        .result = alloc_zeroed(size + 1, 1),
                                        array->output,
                                        .inexact_size = tolerance_is_exact(array->record.tolerance)
                                                            ? 0
                                                            : array->record.element_size};
        test_io.checks_host_outputs |= array->record.is_on_host && lab->format > 1;
    }
    add_numbers(&test_io, &data->answers, true);
    add_numbers(&test_io, &data->numbers, false);
    test_io.hooks.instruction_limit =
        data->spec->instructions
            ? data->spec->instructions
            : LIMIT_GRADED_INSTRUCTIONS + LIMIT_GRADED_INSTRUCTIONS_PER_ELEMENT * data->elements;
    if (request.lifts_limit)
        test_io.hooks.instruction_limit = INT64_MAX;
    test_io.hooks.is_serial = request.is_serial;
    if (request.watched) {
        const CaseArray *array = &data->arrays.items[request.watched->which];
        test_io.watched = &test_io.arrays[request.watched->which];
        test_io.watched_offset = request.watched->memory_index * array->record.element_size;
    }
    return test_io;
}

// The finding that stopped a launch is its last error.
static Deduction deduction_for_launch(const Reel *reel, size_t launch) {
    bool is_hung = reel->launches.items[launch].outcome == LAUNCH_HUNG;
    Deduction deduction = is_hung ? deduction_for_finding(FINDING_HANG) : DEDUCTION_KERNEL_FAULT;
    for (size_t i = 0; !is_hung && i < reel->findings.count; i++) {
        const ReelFinding *finding = &reel->findings.items[i];
        bool can_stop = FINDING_KINDS[finding->kind].can_stop_kernel;
        if (finding->launch == launch && finding->severity == SEVERITY_ERROR && can_stop)
            deduction = deduction_for_finding(finding->kind);
    }
    return deduction;
}

static Deduction deduction_for_ending(const Reel *reel) {
    if (reel->ending == ENDING_CRASHED)
        return reel->status == SIGXCPU ? DEDUCTION_TIME_LIMIT : DEDUCTION_CRASH;
    if (reel->ending == ENDING_EXITED)
        return DEDUCTION_EARLY_EXIT;
    return reel->ending == ENDING_TIMED_OUT ? DEDUCTION_TIME_LIMIT : DEDUCTION_UNSUPPORTED;
}

static Deduction deduction_for_case(const Lab *lab, const Reel *reel, const TestIo *test_io,
                                    MismatchKind mismatch) {
    if (test_io->hooks.ran_library && !lab->allows_libraries)
        return DEDUCTION_LIBRARY;
    if (test_io->hooks.is_over_limit)
        return DEDUCTION_INSTRUCTION_LIMIT;
    for (size_t i = 0; i < reel->launches.count; i++) {
        LaunchOutcome outcome = reel->launches.items[i].outcome;
        if (outcome == LAUNCH_FAULTED || outcome == LAUNCH_HUNG)
            return deduction_for_launch(reel, i);
    }
    if (!test_io->is_done)
        return deduction_for_ending(reel);
    if (mismatch == MISMATCH_NONE)
        return DEDUCTION_NONE;
    return mismatch == MISMATCH_INPUT ? DEDUCTION_CHANGED_INPUT : DEDUCTION_WRONG_OUTPUT;
}

static CaseResult make_result(const CaseJob *job, const Reel *reel, const TestIo *test_io) {
    CaseResult result = {.was_run = true,
                         .mismatch = compare_results(job->data, test_io),
                         .metrics = metrics_from_reel(reel),
                         .hooks = test_io->hooks,
                         .private_bytes = test_io->readback_bytes,
                         .count_bytes = test_io->count_bytes};
    result.metrics.staged_bytes = test_io->staged_bytes;
    result.deduction = deduction_for_case(job->fixture->lab, reel, test_io, result.mismatch.kind);
    for (size_t i = reel->findings.count; i-- > 0;) {
        const ReelFinding *finding = &reel->findings.items[i];
        if (finding->severity == SEVERITY_ERROR) {
            result.errors |= 1U << finding->kind;
            result.first_error = deduction_for_finding(finding->kind);
        }
    }
    return result;
}

static bool saves_reel(const CaseJob *job) {
    return !job->request.masks_readback && !job->request.needs_no_reel;
}

static Reel *run_session(const CaseJob *job, TestIo *test_io, Error *error) {
    const Fixture *fixture = job->fixture;
    const char *path =
        job->request.masks_readback ? "/dev/null" : case_file_path(fixture, job->data, "txt");
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int output = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (input < 0 || output < 0 || chdir(sandbox_sources(fixture->sandbox)) != 0) {
        error_set(error, "cannot prepare a case in %s: %s", path, strerror(errno));
        return NULL;
    }
    SessionOptions options = session_defaults();
    memcpy(options.descriptors, (int[]){input, output, output}, sizeof options.descriptors);
    options.progress = false;
    // More threads would use more of the worker's time and memory, whose limits decide marks.
    options.jobs = 1;
    options.timeout_seconds = LIMIT_GRADED_HOST_SECONDS;
    options.test_io = test_io;
    options.confinement = sandbox_confinement(fixture->sandbox);
    options.recorder.blocks = job->request.recorded.items;
    options.recorder.block_count = job->request.recorded.count;
    options.recorder.keeps_contents = job->request.keeps_contents;
    if (!saves_reel(job))
        options.recorder.budget_bytes = 0;
    return session_run_compiled(&fixture->submission->program, &options, error);
}

static bool was_killed_from_outside(const Reel *reel) {
    return reel->ending == ENDING_CRASHED && reel->status != SIGXCPU &&
           machine_sends_signal(reel->status);
}

static void run_in_worker(void *context, void *reply_buffer) {
    const CaseJob *job = context;
    CaseReply *reply = reply_buffer;
    TestIo test_io = test_io_for(job->fixture->lab, job->data, job->request);
    Reel *reel = run_session(job, &test_io, &reply->error);
    if (reel && job->request.keeps_contents)
        outputs_add(reel, job->data, &test_io);
    if (reel && reel->ending == ENDING_INTERRUPTED)
        error_set(&reply->error, "grading was interrupted");
    else if (reel && was_killed_from_outside(reel))
        machine_explain_signal("the program", reel->status, &reply->error);
    else if (reel &&
             (!saves_reel(job) ||
              reel_write(reel, case_file_path(job->fixture, job->data, "reel"), &reply->error)))
        reply->result = make_result(job, reel, &test_io);
}

static bool run_once(CaseJob job, CaseResult *result, Error *error) {
    if (!job.request.masks_readback)
        case_run_forget(job.fixture, job.data);
    CaseReply reply = {0};
    WorkerLimits limits = {LIMIT_GRADED_ENGINE_SECONDS, LIMIT_GRADED_ENGINE_BYTES,
                           LIMIT_GRADED_SHARED_FILE_BYTES, LIMIT_GRADED_HOST_SECONDS};
    WorkerEnding ending = worker_run(run_in_worker, &job, limits, &reply, sizeof reply, error);
    *result = reply.result;
    if (ending == WORKER_RETURNED)
        return result->was_run || error_set(error, "%s", reply.error.message);
    *result = (CaseResult){.was_run = true, .mismatch.kind = MISMATCH_ANSWER};
    result->deduction = ending == WORKER_OUT_OF_TIME ? DEDUCTION_TIME_LIMIT : DEDUCTION_UNSUPPORTED;
    return ending != WORKER_FAILED;
}

// A failed allocation can show as any kind of failure, so none counts unless the machine can give
// what the limits promise. A crash counts only if it repeats: anyone could have sent the signal.
bool case_run(const Fixture *fixture, const CaseData *data, CaseRunOptions request,
              CaseResult *result, Error *error) {
    assert(!request.watched || request.watched->which < data->arrays.count);
    CaseJob job = {fixture, data, request};
    if (!run_once(job, result, error))
        return false;
    bool has_died =
        result->deduction == DEDUCTION_CRASH || result->deduction == DEDUCTION_UNSUPPORTED;
    if (has_died && !run_once(job, result, error))
        return false;
    MachineNeeds needs = {LIMIT_GRADED_ENGINE_BYTES, LIMIT_GRADED_HOST_SHARED_BYTES,
                          has_died ? LIMIT_CONFINED_TASKS : 0};
    return result->deduction == DEDUCTION_NONE || machine_can_provide(needs, error);
}

void case_run_forget(const Fixture *fixture, const CaseData *data) {
    static const char *const ENDINGS[] = {"reel", "txt"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        char *path = case_file_path(fixture, data, ENDINGS[i]);
        unlink(path);
        free(path);
    }
}

Reel *case_run_reel(const Fixture *fixture, const CaseData *data) {
    char *path = case_file_path(fixture, data, "reel");
    Error ignored;
    Reel *reel = reel_read(path, &ignored);
    free(path);
    return reel;
}

char *case_run_output(const Fixture *fixture, const CaseData *data) {
    char *path = case_file_path(fixture, data, "txt");
    Text bytes = {0};
    Error ignored;
    file_read(path, LIMIT_PROGRAM_OUTPUT_BYTES, &bytes, &ignored);
    char *output = utf8_repair(text_string(&bytes), bytes.length);
    text_free(&bytes);
    free(path);
    return output;
}
