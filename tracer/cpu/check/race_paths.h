// Skips the race check of shared memory where a block does what was found clean before.
//
// Whether accesses race between two barriers depends only on who makes them, where, and in what
// order. In most kernels that is the same for every block. The clean sequences are kept as paths in
// a tree. As long as a block follows one, its accesses are not even put in the shadow cells. If it
// leaves the tree, they are put there after all.
#ifndef WARPREEL_CPU_CHECK_RACE_PATHS_H
#define WARPREEL_CPU_CHECK_RACE_PATHS_H

#include "tracer/base/alloc.h"
#include "tracer/base/map.h"
#include "tracer/cpu/state/pattern.h"

// An access, with clocks that count from the last barrier.
typedef struct {
    const LanePattern *pattern;
    uint32_t offset, warp;
    uint32_t clock, sync_clock, read_clock;
    uint32_t parent;
} PathKey;

typedef struct {
    PathKey key;
    uint32_t next; // the child that was taken last, or 0
} PathStep;

// Zero is empty.
typedef struct {
    LIST(PathStep) steps;   // the first is the root
    Map by_key;             // an index in `steps`
    LIST(uint32_t) skipped; // the steps since the barrier that are not in the cells
    uint32_t last;          // step
    bool is_lost;           // the accesses since the barrier are no path
} RacePaths;

// At the start of a block, and after each barrier of all its threads.
static inline void paths_restart(RacePaths *paths) {
    paths->skipped.count = paths->last = 0;
    paths->is_lost = false;
}

static inline bool path_keys_equal(const PathKey *one, const PathKey *other) {
    return one->pattern == other->pattern && one->offset == other->offset &&
           one->warp == other->warp && one->clock == other->clock &&
           one->sync_clock == other->sync_clock && one->read_clock == other->read_clock &&
           one->parent == other->parent;
}

// The step with this key, or 0.
uint32_t paths_find(const RacePaths *paths, PathKey key);

// Returns whether the access is known to be clean. If it is not, the caller must empty `skipped`,
// check the access, and then add it or set `is_lost`.
static inline bool paths_follow(RacePaths *paths, const PathKey *key) {
    if (paths->steps.count == 0)
        return false;
    PathStep *steps = paths->steps.items, *last = &steps[paths->last];
    uint32_t next = last->next;
    if (!path_keys_equal(&steps[next].key, key) && !(next && (next = paths_find(paths, *key))))
        return false;
    *LIST_PUSH(paths->skipped) = paths->last = last->next = next;
    return true;
}

void paths_add(RacePaths *paths, const PathKey *key);
void paths_free(RacePaths *paths);

#endif
