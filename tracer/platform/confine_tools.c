// Confined tools. A keeper leads a new process group, which nothing can leave, and forks the job.
// It keeps the time, watches the job where there is no Landlock, and ends the group if we die.
#include "tracer/platform/confine_parts.h"

#include "tracer/base/bounds.h"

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
    Process keeper;
    pid_t parent;
    int report; // takes an errno value if the job cannot be confined
} Task;

static _Noreturn void give_up(const Task *task) {
    int cause = errno ? errno : EPERM;
    _exit(write(task->report, &cause, sizeof cause) < 0 ? EXIT_FAILURE : NOT_STARTED);
}

// A tool's libraries are large and cost little, so its data is what counts. The limit on all
// addresses is for kernels that do not count mapped data. The job's first process is a copy of us.
static bool limit_memory(uint64_t bytes) {
#ifdef __SANITIZE_ADDRESS__
    (void)bytes;
    return true; // this copy holds terabytes of addresses
#else
    return confine_lower_limit(RLIMIT_DATA, bytes, bytes) &&
           confine_lower_limit(RLIMIT_AS, bytes + GIB(1), bytes + GIB(1));
#endif
}

static _Noreturn void work(const Task *task) {
    const Confinement *confinement = task->confinement;
    ConfineFence fence = confinement->means.fence;
    signal(SIGHUP, SIG_DFL);
    environ = (char **)confinement->environment;
    // Under a shared user, the limit on tasks would let one build fail because others are busy.
    if ((confinement->means.user && !confine_limit_tasks(confinement)) ||
        !confine_set_limits(confinement) ||
        (fence == FENCE_LANDLOCK && !confine_enter_landlock(confinement)) ||
        (fence == FENCE_WATCHER && !confine_be_watched()) ||
        (confinement->means.filter && !confine_filter_tools(fence == FENCE_WATCHER)) ||
        !limit_memory(confinement->limits.memory_bytes))
        give_up(task);
    close(task->report);
    int status = task->job(task->context);
    fflush(stdout);
    _exit(status);
}

static void close_other(int descriptor, const int *kept) {
    if (descriptor != *kept)
        close(descriptor);
}

// Ours may have the numbers 0 to 2 themselves, if warpreel was started without those.
static bool arrange_descriptors(Task *task) {
    int wanted[] = {open("/dev/null", O_RDONLY), task->keeper.output, task->keeper.errors};
    task->report = fcntl(task->report, F_DUPFD, STDERR_FILENO + 1);
    for (int i = 0; i <= STDERR_FILENO; i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD, STDERR_FILENO + 1);
    for (int i = 0; i <= STDERR_FILENO; i++)
        if (dup2(wanted[i], i) < 0)
            return false;
    return confine_each_descriptor(close_other, &task->report);
}

static void end_group(int number) {
    (void)number;
    kill(0, SIGKILL);
}

static _Noreturn void keep(Task *task) {
    const Confinement *confinement = task->confinement;
    confine_reset_signals();
    umask(S_IRWXG | S_IRWXO);
    if (setpgid(0, 0) != 0 || signal(SIGHUP, end_group) == SIG_ERR || !arrange_descriptors(task) ||
        chdir(confinement->writable) != 0 || !confine_give_up_privileges(&confinement->means) ||
        prctl(PR_SET_PDEATHSIG, SIGHUP) != 0 || getppid() != task->parent)
        give_up(task);
    pid_t worker = fork();
    if (worker == 0)
        work(task);
    if (worker < 0)
        give_up(task);
    alarm(confinement->limits.wall_seconds);
    int status = 0;
    if (confinement->means.fence == FENCE_WATCHER)
        status = confine_watch(confinement, worker);
    else
        waitpid(worker, &status, 0);
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status));
}

// Until the keeper is collected, no other group can have its number.
static void await_keeper(pid_t keeper) {
    siginfo_t ending;
    while (waitid(P_PID, (id_t)keeper, &ending, WEXITED | WNOWAIT) != 0)
        if (errno != EINTR)
            return;
    kill(-keeper, SIGKILL);
}

// Gives 0 or an errno value.
static int carry_out(Task *task, ProcessResult *result) {
    int report[2];
    if (pipe2(report, O_CLOEXEC | O_NONBLOCK) != 0)
        return errno;
    task->report = report[1];
    fflush(NULL);
    task->keeper.id = fork();
    if (task->keeper.id == 0)
        keep(task);
    int cause = task->keeper.id < 0 ? errno : 0, reported = 0;
    if (cause == 0) {
        await_keeper(task->keeper.id);
        process_finish(&task->keeper, result);
        task->keeper.output = task->keeper.errors = -1;
    }
    if (read(report[0], &reported, sizeof reported) == sizeof reported)
        cause = reported;
    close(report[0]);
    close(report[1]);
    return cause;
}

bool confine_run(const Confinement *confinement, int (*job)(const void *context),
                 const void *context, ProcessResult *result, Error *error) {
    *result = (ProcessResult){0};
    Task task = {.confinement = confinement, .job = job, .context = context, .parent = getpid()};
    task.keeper.output = memfd_create("output", MFD_CLOEXEC);
    task.keeper.errors = memfd_create("errors", MFD_CLOEXEC);
    int cause = task.keeper.output < 0 || task.keeper.errors < 0 ? errno : carry_out(&task, result);
    if (task.keeper.output >= 0)
        close(task.keeper.output);
    if (task.keeper.errors >= 0)
        close(task.keeper.errors);
    if (cause == 0)
        return true;
    process_result_free(result);
    return error_set(error, "cannot start a confined process: %s", strerror(cause));
}

static int execute(const void *context) {
    char *const *words = context;
    execvp(words[0], words);
    return NOT_STARTED;
}

bool confine_run_command(const Confinement *confinement, const char *const *words,
                         ProcessResult *result, Error *error) {
    if (!confine_run(confinement, execute, words, result, error))
        return false;
    if (result->status != NOT_STARTED)
        return true;
    process_result_free(result);
    return error_set(error, "cannot run %s", words[0]);
}
