// What the race check offers to the other checks.
#ifndef WARPREEL_CPU_CHECK_RACES_H
#define WARPREEL_CPU_CHECK_RACES_H

#include "tracer/cpu/check/checker.h"

// An earlier store to shared memory counts from here on as made now. It is not checked again.
void races_move_store(Warp *warp, const MemoryAccess *store);

// For a plain access to shared memory, at `offset` in its storage. Returns true if it is known to
// race with nothing, and then needs no call of the check's hook.
bool races_follow_path(const Warp *warp, const LanePattern *pattern, uint64_t offset);

#endif
