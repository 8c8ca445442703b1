#include "tracer/platform/process.h"

#include "tracer/base/alloc.h"
#include "tracer/base/numbers.h"
#include "tracer/platform/cpu_quota.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_overridden(const char *entry, const char *const *settings) {
    size_t length = strcspn(entry, "=") + 1;
    for (; settings && *settings; settings++)
        if (strncmp(entry, *settings, length) == 0)
            return true;
    return false;
}

// The caller frees the list, but not its strings.
static const char **merged_environment(const char *const *settings) {
    LIST(const char *) merged = {0};
    for (char **entry = environ; entry && *entry; entry++)
        if (!is_overridden(*entry, settings))
            *LIST_ADD(merged) = *entry;
    for (; settings && *settings; settings++)
        *LIST_ADD(merged) = *settings;
    *LIST_ADD(merged) = NULL;
    return merged.items;
}

// Returns 0 or an errno value. Signals that we block or ignore are normal again in the child.
static int spawn(const char *const *argv, const char *const *settings, int input,
                 Process *process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, process->output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, process->errors, STDERR_FILENO);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setpgroup(&attributes, process->tether.group);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (process->tether.group ? POSIX_SPAWN_SETPGROUP : 0));
    const char **environment = merged_environment(settings);
    int cause = posix_spawnp(&process->id, argv[0], &actions, &attributes, (char *const *)argv,
                             (char *const *)environment);
    free((void *)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool start(const char *const *argv, const char *const *settings, int input, Tether tether,
                  Process *process, Error *error) {
    process->tether = tether;
    process->output = memfd_create("output", MFD_CLOEXEC);
    process->errors = memfd_create("errors", MFD_CLOEXEC);
    bool opened = process->output >= 0 && process->errors >= 0;
    int cause = opened ? spawn(argv, settings, input, process) : errno;
    tether_hand_over(&process->tether);
    if (cause == 0)
        return true;
    tether_close(&process->tether);
    if (process->output >= 0)
        close(process->output);
    if (process->errors >= 0)
        close(process->errors);
    return error_set(error, "cannot run %s: %s", argv[0], strerror(cause));
}

bool process_start(const char *const *argv, const char *const *settings, Process *process,
                   Error *error) {
    return start(argv, settings, -1, (Tether){0}, process, error);
}

bool process_start_tethered(const char *const *argv, const char *const *settings, Process *process,
                            Error *error) {
    return start(argv, settings, -1, tether_open(), process, error);
}

bool process_start_reading(const char *const *argv, int input, Process *process, Error *error) {
    return start(argv, NULL, input, (Tether){0}, process, error);
}

bool process_has_ended(const Process *process) {
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)process->id, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ending.si_pid != 0;
}

void process_await_end(const Process *process) {
    siginfo_t ending;
    while (waitid(P_PID, (id_t)process->id, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
}

static void read_and_close(int descriptor, Text *text) {
    char piece[1 << 14];
    ssize_t got = 0;
    while ((got = pread(descriptor, piece, sizeof piece, (off_t)text->length)) > 0)
        text_add(text, piece, (size_t)got);
    close(descriptor);
}

void process_finish(Process *process, ProcessResult *result) {
    enum { SIGNALLED = 128, LOST = 127 };
    assert(process->id > 0); // or waitpid would take any child
    *result = (ProcessResult){.status = LOST};
    int status = 0;
    pid_t ended = 0;
    do
        ended = waitpid(process->id, &status, 0);
    while (ended < 0 && errno == EINTR);
    if (ended >= 0)
        result->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
    tether_close(&process->tether);
    read_and_close(process->output, &result->output);
    read_and_close(process->errors, &result->errors);
}

bool process_run(const char *const *argv, ProcessResult *result, Error *error) {
    *result = (ProcessResult){0};
    Process process = {0};
    if (!process_start(argv, NULL, &process, error))
        return false;
    process_finish(&process, result);
    return true;
}

void process_result_free(ProcessResult *result) {
    text_free(&result->output);
    text_free(&result->errors);
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *process_find_program(const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? alloc_string(name) : NULL;
    const char *folders = getenv("PATH");
    if (!folders)
        folders = "/usr/local/bin:/usr/bin:/bin";
    while (*folders) {
        size_t length = strcspn(folders, ":");
        char *path = text_format("%.*s/%s", (int)length, folders, name);
        if (length > 0 && is_program(path))
            return path;
        free(path);
        folders += length + (folders[length] == ':');
    }
    return NULL;
}

bool process_reached_cpu_limit(const struct rusage *usage, uint64_t seconds) {
    struct timeval used;
    timeradd(&usage->ru_utime, &usage->ru_stime, &used);
    return (uint64_t)used.tv_sec + 1 >= seconds;
}

static size_t processor_share; // 0 until it is set

static size_t processors_by_affinity(void) {
    enum { SETS = 16 }; // the call fails if the kernel's mask is wider than ours
    cpu_set_t sets[SETS];
    return sched_getaffinity(0, sizeof sets, sets) == 0 ? (size_t)CPU_COUNT_S(sizeof sets, sets)
                                                        : 1;
}

// A cluster need not enforce what it grants.
static size_t processors_by_slurm(void) {
    const char *granted = getenv("SLURM_CPUS_PER_TASK");
    granted = granted ? granted : getenv("SLURM_CPUS_ON_NODE");
    long count = granted ? strtol(granted, NULL, 10) : 0;
    return count > 0 ? (size_t)count : SIZE_MAX;
}

size_t process_processor_count(void) {
    if (processor_share)
        return processor_share;
    return smaller(smaller(processors_by_affinity(), processors_by_slurm()),
                   cpu_quota_processors("/proc/self"));
}

void process_set_processor_count(size_t count) {
    assert(count > 0);
    processor_share = count;
}
