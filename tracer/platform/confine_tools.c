// Confined tools. A supervisor leads a new process group, which nothing can leave, and forks the
// job. It traces the job where there is no Landlock, and kills the group if we die.
#include "tracer/platform/confine_internal.h"

#include "tracer/base/bounds.h"
#include "tracer/platform/idle.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127, SIGNALLED = 128 };

typedef struct {
    const Confinement *confinement;
    int (*job)(const void *context);
    const void *context;
    Process supervisor;
    pid_t parent;
    int report; // receives an errno value if the job cannot be confined
} ConfinedJob;

static _Noreturn void report_failure(const ConfinedJob *confined) {
    int cause = errno ? errno : EPERM;
    _exit(write(confined->report, &cause, sizeof cause) < 0 ? EXIT_FAILURE : NOT_STARTED);
}

// A tool's libraries are large but shared, so the main limit is on its data. The limit on address
// space is for Linux releases that do not count mapped data. The job's first process is a copy of
// us.
static bool limit_memory(uint64_t bytes) {
#ifdef __SANITIZE_ADDRESS__
    (void)bytes;
    return true; // this copy holds terabytes of addresses
#else
    return confine_lower_limit(RLIMIT_DATA, bytes, bytes) &&
           confine_lower_limit(RLIMIT_AS, bytes + GIB(1), bytes + GIB(1));
#endif
}

static _Noreturn void run_job(const ConfinedJob *confined) {
    const Confinement *confinement = confined->confinement;
    PathGuard path_guard = confinement->features.path_guard;
    signal(SIGHUP, SIG_DFL);
    environ = (char **)confinement->environment;
    // Under a shared user, the limit on tasks would let one build fail because others are busy.
    if ((confinement->features.user && !confine_limit_tasks(confinement)) ||
        !confine_set_limits(confinement) ||
        (path_guard == PATH_GUARD_LANDLOCK && !confine_enter_landlock(confinement)) ||
        (path_guard == PATH_GUARD_PTRACE && !confine_ptrace_me()) ||
        (confinement->features.filter && !confine_filter_tools(path_guard == PATH_GUARD_PTRACE)) ||
        !limit_memory(confinement->limits.memory_bytes))
        report_failure(confined);
    close(confined->report);
    int status = confined->job(confined->context);
    fflush(stdout);
    _exit(status);
}

static void close_other(int descriptor, const int *inherited) {
    if (descriptor != *inherited)
        close(descriptor);
}

// Our descriptors may themselves be 0 to 2, if warpreel was started with those closed.
static bool arrange_descriptors(ConfinedJob *confined) {
    int wanted[] = {open("/dev/null", O_RDONLY), confined->supervisor.output,
                    confined->supervisor.errors};
    confined->report = fcntl(confined->report, F_DUPFD, STDERR_FILENO + 1);
    for (int i = 0; i <= STDERR_FILENO; i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD, STDERR_FILENO + 1);
    for (int i = 0; i <= STDERR_FILENO; i++)
        if (dup2(wanted[i], i) < 0)
            return false;
    return confine_each_descriptor(close_other, &confined->report);
}

static void kill_group(int number) {
    (void)number;
    kill(0, SIGKILL);
}

static _Noreturn void supervise(ConfinedJob *confined) {
    const Confinement *confinement = confined->confinement;
    confine_reset_signals();
    umask(S_IRWXG | S_IRWXO);
    if (setpgid(0, 0) != 0 || signal(SIGHUP, kill_group) == SIG_ERR ||
        !arrange_descriptors(confined) || chdir(confinement->writable) != 0 ||
        !confine_drop_privileges(&confinement->features) || prctl(PR_SET_PDEATHSIG, SIGHUP) != 0 ||
        getppid() != confined->parent)
        report_failure(confined);
    pid_t worker = fork();
    if (worker == 0)
        run_job(confined);
    if (worker < 0)
        report_failure(confined);
    int status = 0;
    if (confinement->features.path_guard == PATH_GUARD_PTRACE)
        status = confine_ptrace_supervise(confinement, worker);
    else
        waitpid(worker, &status, 0);
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status));
}

// Until the supervisor is reaped, no other group can have its id, so the kill is safe.
static void finish_supervisor(ConfinedJob *confined, ProcessResult *result) {
    pid_t supervisor = confined->supervisor.id;
    bool has_ended = idle_await_exit(supervisor, confined->confinement->limits.idle_seconds);
    kill(-supervisor, SIGKILL);
    process_finish(&confined->supervisor, result);
    if (!has_ended)
        result->status = SIGNALLED + SIGALRM;
}

// Returns 0 or an errno value.
static int run_supervised(ConfinedJob *confined, ProcessResult *result) {
    int report[2];
    if (pipe2(report, O_CLOEXEC | O_NONBLOCK) != 0)
        return errno;
    confined->report = report[1];
    fflush(NULL);
    size_t processors = process_processor_count(); // from files that the job cannot read
    confined->supervisor.id = fork();
    if (confined->supervisor.id == 0) {
        process_set_processor_count(processors);
        supervise(confined);
    }
    int cause = confined->supervisor.id < 0 ? errno : 0, reported = 0;
    if (cause == 0) {
        finish_supervisor(confined, result);
        confined->supervisor.output = confined->supervisor.errors = -1;
    }
    if (read(report[0], &reported, sizeof reported) == sizeof reported)
        cause = reported;
    close(report[0]);
    close(report[1]);
    return cause;
}

bool confine_run(const Confinement *confinement, int (*job)(const void *context),
                 const void *context, ProcessResult *result, Error *error) {
    assert(confinement->readable && confinement->writable && confinement->environment);
    *result = (ProcessResult){0};
    ConfinedJob confined = {
        .confinement = confinement, .job = job, .context = context, .parent = getpid()};
    confined.supervisor.output = memfd_create("output", MFD_CLOEXEC);
    confined.supervisor.errors = memfd_create("errors", MFD_CLOEXEC);
    int cause = confined.supervisor.output < 0 || confined.supervisor.errors < 0
                    ? errno
                    : run_supervised(&confined, result);
    if (confined.supervisor.output >= 0)
        close(confined.supervisor.output);
    if (confined.supervisor.errors >= 0)
        close(confined.supervisor.errors);
    if (cause == 0)
        return true;
    process_result_free(result);
    return error_set(error, "cannot start a confined process: %s", strerror(cause));
}

static int execute(const void *context) {
    char *const *argv = context;
    execvp(argv[0], argv);
    return NOT_STARTED;
}

bool confine_run_command(const Confinement *confinement, const char *const *argv,
                         ProcessResult *result, Error *error) {
    if (!confine_run(confinement, execute, argv, result, error))
        return false;
    if (result->status != NOT_STARTED)
        return true;
    process_result_free(result);
    return error_set(error, "cannot run %s", argv[0]);
}
