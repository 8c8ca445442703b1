// Calls a function of ours in a copy of this process, which may crash or exceed a limit without
// harming us.
#ifndef WARPREEL_PLATFORM_WORKER_H
#define WARPREEL_PLATFORM_WORKER_H

#include "tracer/base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t cpu_seconds, heap_bytes, file_bytes;
    unsigned idle_seconds; // as in idle.h; the worker then gets SIGALRM
} WorkerLimits;

typedef enum {
    WORKER_RETURNED,
    WORKER_OUT_OF_TIME, // it used all of its processor time
    WORKER_EXITED,      // as it does when an allocation fails
    WORKER_FAILED       // it did not start, crashed or was killed; the error says which
} WorkerEnding;

// `work` fills in `size` zeroed bytes, which come back in `reply` if it returns.
WorkerEnding worker_run(void (*work)(void *context, void *reply), void *context,
                        WorkerLimits limits, void *reply, size_t size, Error *error);

typedef struct {
    void (*work)(void *context, size_t index); // in a copy of this process
    void (*done)(void *context, size_t index); // in this one, however the copy ended
    void *context;
    size_t count, at_once;
} WorkerTasks;

// Runs each task in a worker with no limits, whose process_processor_count is its share of
// `at_once`. This process must have no other children meanwhile.
bool worker_each(WorkerTasks tasks, Error *error);

#endif
