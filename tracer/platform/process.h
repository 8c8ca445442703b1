// Running another program, with no shell, and capturing what it prints.
//
// Start several and then finish each, to run them side by side. Standard input is empty.
#ifndef WARPREEL_PLATFORM_PROCESS_H
#define WARPREEL_PLATFORM_PROCESS_H

#include "tracer/base/error.h"
#include "tracer/base/text.h"
#include "tracer/platform/tether.h"

#include <stdint.h>
#include <sys/resource.h>
#include <sys/types.h>

typedef struct {
    pid_t id;
    int output, errors; // descriptors of unnamed files
    Tether tether;
} Process;

typedef struct {
    int status; // the exit status, or 128 plus the signal that ended it
    Text output, errors;
} ProcessResult;

// `argv` ends with NULL; words[0] is looked up on PATH unless it has a slash. `settings` is NULL,
// or a list of "NAME=value" that ends with NULL and overrides our own environment.
bool process_start(const char *const *argv, const char *const *settings, Process *process,
                   Error *error);
// The same, but it and all its descendants are killed when we end, or when it is finished. It is
// outside our process group, so it gets no signals from the terminal.
bool process_start_tethered(const char *const *argv, const char *const *settings, Process *process,
                            Error *error);
// Like process_start, with a descriptor of ours for its standard input.
bool process_start_reading(const char *const *argv, int input, Process *process, Error *error);
// Whether process_finish would return at once.
bool process_has_ended(const Process *process);
// Waits until it would.
void process_await_end(const Process *process);
// Waits for a started process, and fills in all of `result`.
void process_finish(Process *process, ProcessResult *result);
// Starts and finishes it. False only if the program could not be started; `result` is then empty.
bool process_run(const char *const *argv, ProcessResult *result, Error *error);
void process_result_free(ProcessResult *result);

// The path of an executable on PATH, which the caller frees, or NULL.
char *process_find_program(const char *name);
// Whether this usage reaches a limit on processor time. The kernel's count can be slightly low.
bool process_reached_cpu_limit(const struct rusage *usage, uint64_t seconds);
// How many processors this process may keep busy, at least 1: the least of its affinity, its
// control group's quota, and what Slurm has granted it.
size_t process_processor_count(void);
// Replaces that count, in this process and its later copies, with a share of it.
void process_set_processor_count(size_t count);

#endif
