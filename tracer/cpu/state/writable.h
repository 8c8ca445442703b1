// Which allocations a launch may write, as far as its pointer arguments show.
//
// Most kernels only read their inputs. Loads from those can race with nothing, and a block that
// runs ahead reads there what it would in its turn.
#ifndef WARPREEL_CPU_STATE_WRITABLE_H
#define WARPREEL_CPU_STATE_WRITABLE_H

#include "tracer/cpu/state/block.h"

// Sets the launch's `writes_anywhere`, or marks the storages that it writes.
void writable_find(LaunchState *launch);
// For a store or atomic that has strayed into another storage. The block must be in its turn.
void writable_add(Block *block, Storage *storage);

static inline bool launch_may_write(const LaunchState *launch, const Storage *storage) {
    return launch->writes_anywhere || storage->written_by == launch->number;
}

#endif
