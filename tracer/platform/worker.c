#include "tracer/platform/worker.h"

#include "tracer/base/map.h"
#include "tracer/base/numbers.h"
#include "tracer/platform/idle.h"
#include "tracer/platform/machine.h"
#include "tracer/platform/process.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void set_limit(int resource, uint64_t most) {
    struct rlimit limit;
    if (getrlimit((unsigned)resource, &limit) == 0) {
        limit.rlim_cur = smaller(most, limit.rlim_max);
        setrlimit((unsigned)resource, &limit);
    }
}

// As fork, but the copy dies when this process does.
static pid_t start(void) {
    fflush(NULL);
    pid_t parent = getpid(), worker = fork();
    if (worker == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(1);
    return worker;
}

static void apply_limits(WorkerLimits limits) {
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_CPU, limits.cpu_seconds);
    set_limit(RLIMIT_FSIZE, limits.file_bytes);
    signal(SIGXFSZ, SIG_IGN);
#ifndef __SANITIZE_ADDRESS__ // whose own tables count as data
    set_limit(RLIMIT_DATA, limits.heap_bytes);
#endif
}

static WorkerEnding await(pid_t worker, WorkerLimits limits, Error *error) {
    while (!idle_await_exit(worker, limits.idle_seconds))
        kill(worker, SIGALRM);
    int status = 0;
    struct rusage usage;
    if (wait4(worker, &status, 0, &usage) < 0) {
        error_set(error, "cannot wait for a process: %s", strerror(errno));
        return WORKER_FAILED;
    }
    if (WIFEXITED(status))
        return status == 0 ? WORKER_RETURNED : WORKER_EXITED;
    int signal = WTERMSIG(status);
    if (signal == SIGXCPU && process_reached_cpu_limit(&usage, limits.cpu_seconds))
        return WORKER_OUT_OF_TIME;
    if (machine_sends_signal(signal))
        machine_explain_signal("a process of warpreel's", signal, error);
    else
        error_set(error, "a process of warpreel's crashed: %s", strsignal(signal));
    return WORKER_FAILED;
}

WorkerEnding worker_run(void (*work)(void *context, void *reply), void *context,
                        WorkerLimits limits, void *reply, size_t size, Error *error) {
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t worker = shared == MAP_FAILED ? -1 : start();
    if (worker == 0) {
        apply_limits(limits);
        work(context, shared);
        _exit(0);
    }
    if (worker < 0)
        error_set(error, "cannot start a process: %s", strerror(errno));
    WorkerEnding ending = worker < 0 ? WORKER_FAILED : await(worker, limits, error);
    if (ending == WORKER_RETURNED)
        memcpy(reply, shared, size);
    if (shared != MAP_FAILED)
        munmap(shared, size);
    return ending;
}

bool worker_each(WorkerTasks tasks, Error *error) {
    assert(tasks.at_once > 0);
    Map indexes = {0}; // by process id
    size_t started = 0, ended = 0;
    while (ended < tasks.count) {
        bool has_room = started < tasks.count && started - ended < tasks.at_once;
        pid_t worker = has_room ? start() : -1;
        if (worker == 0) {
            process_set_processor_count(larger(tasks.at_once / tasks.count, 1));
            tasks.work(tasks.context, started);
            _exit(0);
        }
        if (worker > 0) {
            *map_insert(&indexes, (uint64_t)worker) = started++;
            continue;
        }
        // If a fork fails, wait for a worker and try again. With none running, give up.
        if (started == ended || ((worker = wait(NULL)) < 0 && errno != EINTR))
            break;
        const uint64_t *index = worker > 0 ? map_find(&indexes, (uint64_t)worker) : NULL;
        ended += index != NULL;
        if (index)
            tasks.done(tasks.context, *index);
    }
    int cause = errno;
    map_free(&indexes);
    return ended == tasks.count || error_set(error, "cannot start a process: %s", strerror(cause));
}
