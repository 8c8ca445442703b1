// Runs independent tasks on several threads.
#ifndef WARPREEL_PLATFORM_THREADS_H
#define WARPREEL_PLATFORM_THREADS_H

#include <stddef.h>
#include <stdint.h>

typedef void ThreadTask(void *context, size_t index);

// Calls `task` once for each index below `count`, on up to `jobs` threads, of which the caller's is
// one. Returns when all have finished. If the system refuses a thread, the others do its share.
void threads_run(uint32_t jobs, size_t count, ThreadTask *task, void *context);

#endif
