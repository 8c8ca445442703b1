#include "grader/run/case_run.h"

#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/utf8.h"
#include "tracer/host/session/session.h"
#include "tracer/platform/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const Bench *bench;
    const Problem *problem;
    AttemptRequest request;
} Job;

typedef struct {
    Attempt attempt;
    Error error; // if the attempt was not run
} Reply;

static char *kept_path(const Bench *bench, const Problem *problem, const char *ending) {
    return text_format("%s/case-%td.%s", sandbox_private(bench->sandbox),
                       problem->source - bench->lab->cases.items, ending);
}

static void add_numbers(Trial *trial, const Numbers *numbers, bool are_answers) {
    for (size_t i = 0; i < numbers->count; i++)
        trial->numbers[trial->number_count++] =
            (TrialNumber){numbers->items[i].name, are_answers ? 0 : numbers->items[i].value,
                          .is_answer = are_answers};
}

// The worker ends soon after, so nothing here is freed.
static Trial trial_for(const Problem *problem, AttemptRequest request) {
    Trial trial = {.arrays = alloc_zeroed(problem->arrays.count + 1, sizeof(TrialArray)),
                   .array_count = problem->arrays.count,
                   .numbers = alloc_zeroed(problem->numbers.count + problem->answers.count + 1,
                                           sizeof(TrialNumber)),
                   .is_blind = request.is_blind};
    for (size_t i = 0; i < problem->arrays.count; i++) {
        const ProblemArray *array = &problem->arrays.items[i];
        uint64_t size = problem_array_size(array);
        trial.arrays[i] =
            (TrialArray){array->record.name, size, array->input, array->record.is_on_host,
                         .result = alloc_zeroed(size + 1, 1)};
    }
    add_numbers(&trial, &problem->answers, true);
    add_numbers(&trial, &problem->numbers, false);
    trial.audit.instruction_limit =
        problem->source->instructions
            ? problem->source->instructions
            : LIMIT_GRADED_INSTRUCTIONS + LIMIT_GRADED_INSTRUCTIONS_PER_ELEMENT * problem->elements;
    if (request.watched) {
        const ProblemArray *array = &problem->arrays.items[request.watched->which];
        trial.watched = &trial.arrays[request.watched->which];
        trial.watched_offset = request.watched->place * array->record.element_size;
    }
    return trial;
}

// The finding that stopped a launch is its last error.
static Loss loss_of_launch(const Reel *reel, size_t launch) {
    bool is_hung = reel->launches.items[launch].outcome == LAUNCH_HUNG;
    Loss loss = is_hung ? loss_of_finding(FINDING_HANG) : LOSS_KERNEL_FAULT;
    for (size_t i = 0; !is_hung && i < reel->findings.count; i++) {
        const ReelFinding *finding = &reel->findings.items[i];
        bool can_stop =
            finding->kind > FINDING_GLOBAL_RACE && finding->kind != FINDING_UNINITIALIZED_READ;
        if (finding->launch == launch && finding->severity == SEVERITY_ERROR && can_stop)
            loss = loss_of_finding(finding->kind);
    }
    return loss;
}

static Loss loss_of_ending(const Reel *reel) {
    if (reel->ending == ENDING_CRASHED)
        return reel->status == SIGXCPU ? LOSS_TIME_LIMIT : LOSS_CRASH;
    if (reel->ending == ENDING_EXITED)
        return LOSS_EARLY_EXIT;
    return reel->ending == ENDING_TIMED_OUT ? LOSS_TIME_LIMIT : LOSS_UNSUPPORTED;
}

static Loss loss_of(const Lab *lab, const Reel *reel, const Trial *trial, MismatchKind mismatch) {
    if (trial->audit.ran_library && !lab->allows_libraries)
        return LOSS_LIBRARY;
    if (trial->audit.is_spent)
        return LOSS_INSTRUCTION_LIMIT;
    for (size_t i = 0; i < reel->launches.count; i++) {
        LaunchOutcome outcome = reel->launches.items[i].outcome;
        if (outcome == LAUNCH_FAULTED || outcome == LAUNCH_HUNG)
            return loss_of_launch(reel, i);
    }
    if (!trial->is_done)
        return loss_of_ending(reel);
    if (mismatch == MISMATCH_NONE)
        return LOSS_NONE;
    return mismatch == MISMATCH_INPUT ? LOSS_CHANGED_INPUT : LOSS_WRONG_OUTPUT;
}

static Attempt judge(const Job *job, const Reel *reel, const Trial *trial) {
    Attempt attempt = {.was_run = true,
                       .mismatch = compare_results(job->problem, trial),
                       .tally = tally_of(reel),
                       .audit = trial->audit,
                       .private_bytes = trial->private_bytes};
    attempt.loss = loss_of(job->bench->lab, reel, trial, attempt.mismatch.kind);
    for (size_t i = reel->findings.count; i-- > 0;) {
        const ReelFinding *finding = &reel->findings.items[i];
        if (finding->severity == SEVERITY_ERROR) {
            attempt.errors |= 1U << finding->kind;
            attempt.first_error = loss_of_finding(finding->kind);
        }
    }
    return attempt;
}

static Reel *trace(const Job *job, Trial *trial, Error *error) {
    const Bench *bench = job->bench;
    const char *path = job->request.is_blind ? "/dev/null" : kept_path(bench, job->problem, "txt");
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int output = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (input < 0 || output < 0 || chdir(sandbox_sources(bench->sandbox)) != 0) {
        error_set(error, "cannot prepare a case in %s: %s", path, strerror(errno));
        return NULL;
    }
    SessionOptions options = session_defaults();
    memcpy(options.descriptors, (int[]){input, output, output}, sizeof options.descriptors);
    options.progress = false;
    options.timeout_seconds = LIMIT_GRADED_HOST_SECONDS;
    options.trial = trial;
    options.confinement = sandbox_confinement(bench->sandbox);
    const Writer *recorded = job->request.recorded;
    uint64_t launch = recorded ? recorded->launch : 0;
    if (recorded)
        options.recorder =
            (RecorderOptions){options.recorder.budget_bytes, &recorded->block, 1, &launch, 1};
    return session_run_compiled(&bench->submission->program, &options, error);
}

static void work(void *context, void *room) {
    const Job *job = context;
    Reply *reply = room;
    Trial trial = trial_for(job->problem, job->request);
    Reel *reel = trace(job, &trial, &reply->error);
    if (reel && reel->ending == ENDING_INTERRUPTED)
        error_set(&reply->error, "grading was interrupted");
    else if (reel && (job->request.is_blind ||
                      reel_write(reel, kept_path(job->bench, job->problem, "reel"), &reply->error)))
        reply->attempt = judge(job, reel, &trial);
}

bool attempt_run(const Bench *bench, const Problem *problem, AttemptRequest request,
                 Attempt *attempt, Error *error) {
    Reply reply = {0};
    WorkerLimits limits = {LIMIT_GRADED_ENGINE_SECONDS, LIMIT_GRADED_ENGINE_BYTES,
                           LIMIT_GRADED_SHARED_FILE_BYTES};
    WorkerEnding ending =
        worker_run(work, &(Job){bench, problem, request}, limits, &reply, sizeof reply, error);
    *attempt = reply.attempt;
    if (ending == WORKER_RETURNED)
        return attempt->was_run || error_set(error, "%s", reply.error.message);
    *attempt = (Attempt){.was_run = true, .mismatch.kind = MISMATCH_ANSWER};
    attempt->loss = ending == WORKER_OUT_OF_TIME ? LOSS_TIME_LIMIT : LOSS_UNSUPPORTED;
    return ending != WORKER_NOT_STARTED;
}

Reel *attempt_reel(const Bench *bench, const Problem *problem) {
    char *path = kept_path(bench, problem, "reel");
    Error ignored;
    Reel *reel = reel_read(path, &ignored);
    free(path);
    return reel;
}

char *attempt_output(const Bench *bench, const Problem *problem) {
    char *path = kept_path(bench, problem, "txt");
    Text bytes = {0};
    Error ignored;
    file_read(path, LIMIT_PROGRAM_OUTPUT_BYTES, &bytes, &ignored);
    char *output = utf8_repair(text_string(&bytes), bytes.length);
    text_free(&bytes);
    free(path);
    return output;
}
