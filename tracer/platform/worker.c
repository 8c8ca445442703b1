#include "tracer/platform/worker.h"

#include "tracer/base/map.h"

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

static void lower_limit(int resource, uint64_t most) {
    struct rlimit limit;
    if (getrlimit((unsigned)resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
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
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, limits.cpu_seconds);
    lower_limit(RLIMIT_FSIZE, limits.file_bytes);
    signal(SIGXFSZ, SIG_IGN);
#ifndef __SANITIZE_ADDRESS__ // whose own tables count as data
    lower_limit(RLIMIT_DATA, limits.heap_bytes);
#endif
}

static WorkerEnding await(pid_t worker, Error *error) {
    int status = 0;
    while (waitpid(worker, &status, 0) < 0) {
        if (errno != EINTR) {
            error_set(error, "cannot wait for a process: %s", strerror(errno));
            return WORKER_NOT_STARTED;
        }
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return WORKER_OUT_OF_TIME;
    return status == 0 ? WORKER_RETURNED : WORKER_DIED;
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
    WorkerEnding ending = worker < 0 ? WORKER_NOT_STARTED : await(worker, error);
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
