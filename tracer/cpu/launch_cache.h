// Skips a launch whose outcome is known, as in a loop that times a kernel.
//
// The engine is deterministic. If a launch changed no memory and nothing has changed since, the
// same launch would do and count the same.
#ifndef WARPREEL_CPU_LAUNCH_CACHE_H
#define WARPREEL_CPU_LAUNCH_CACHE_H

#include "tracer/cpu/execute/commit.h"

// Zero is empty.
typedef struct {
    LIST(LaunchResult) results; // each owns its footprint
    Map by_key;
} LaunchCache;

// If the launch need not run, adds it to the reel and returns true.
bool launch_cache_find(const LaunchCache *cache, const LaunchState *launch, LaunchResult *result);
// Call it after each launch that ran.
void launch_cache_update(LaunchCache *cache, const LaunchState *launch,
                         const LaunchResults *results, LaunchResult result);
// Call it whenever device memory may have changed. It leaves nothing to free.
void launch_cache_clear(LaunchCache *cache);

#endif
