// Puts an access to global or constant memory in a block's journal, and makes it in its turn.
#ifndef WARPREEL_CPU_EXECUTE_DEFERRED_H
#define WARPREEL_CPU_EXECUTE_DEFERRED_H

#include "tracer/cpu/state/region.h"

// For all the lanes of an instruction. `values` are a store's or an atomic's operands, or get what
// a load reads. Returns NULL if the access cannot be put off, and needs the block's turn.
DeferredAccess *deferred_add(Warp *warp, const Region *region, const LanePattern *pattern,
                             uint64_t origin, uint8_t *values);
// Makes all of a journal's accesses, or none if its blocks would not do the same now. `running` is
// its last block if that has not ended, else NULL.
bool deferred_make(Journal *journal, const LaunchState *launch, GlobalState *global,
                   const Block *running);
// Then adds them to what the launch has touched. The next journal may be made meanwhile.
void deferred_count(const Journal *journal, const LaunchState *launch, GlobalState *global);

#endif
