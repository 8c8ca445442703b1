#include "tracer/platform/threads.h"

#include "tracer/base/alloc.h"
#include "tracer/base/numbers.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    ThreadTask *task;
    void *context;
    size_t count;
    atomic_size_t next;
} TaskQueue;

static void *take_tasks(void *argument) {
    TaskQueue *queue = argument;
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        queue->task(queue->context, index);
    return NULL;
}

// Returns how many it started. They block all signals, which therefore go to the caller.
static size_t start_threads(pthread_t *threads, size_t wanted, TaskQueue *queue) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    size_t started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, take_tasks, queue) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void threads_run(uint32_t jobs, size_t count, ThreadTask *task, void *context) {
    TaskQueue queue = {task, context, .count = count};
    size_t wanted = larger(smaller(jobs, count), 1) - 1;
    pthread_t *threads = alloc_zeroed(wanted, sizeof *threads);
    size_t started = wanted ? start_threads(threads, wanted, &queue) : 0;
    take_tasks(&queue);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}
