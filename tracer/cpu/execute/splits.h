// Divergence: which of a warp's lanes run next, and where those that diverged reconverge.
//
// Lanes that reach a reconvergence point wait for its other members. As on GPUs since Volta, that
// is only a preference: when the others spin or wait at a barrier, the waiting lanes are released.
#ifndef WARPREEL_CPU_EXECUTE_SPLITS_H
#define WARPREEL_CPU_EXECUTE_SPLITS_H

#include "tracer/cpu/state/block.h"

#include <assert.h>

// Adds the split, or merges it with one at the same instruction and call depth.
static inline void splits_add(SplitList *splits, WarpSplit split) {
    for (uint32_t i = 0; i < splits->count; i++) {
        if (splits->items[i].pc == split.pc && splits->items[i].depth == split.depth) {
            splits->items[i].mask |= split.mask;
            return;
        }
    }
    if (!split.mask)
        return;
    assert(splits->count < WARP_SIZE);
    splits->items[splits->count++] = split;
}

// If the next ready split is where `split` now is, removes it and returns its lanes; else returns
// 0. The two ways into the body of `if (a || b)` merge like this. A split must be ready.
uint32_t splits_merge_next(SplitList *ready, WarpSplit split);
// The lanes of `split` are about to diverge, and should reconverge at `pc`, which may be PTX_NONE.
void splits_diverge(Warp *warp, WarpSplit split, uint32_t pc);
// The split has reached what may be a reconvergence point. Returns the lanes that go on.
uint32_t splits_reconverge(Warp *warp, WarpSplit split);
// These lanes have exited, so no reconvergence point waits for them.
void splits_exit(Warp *warp, uint32_t mask);
// These lanes have returned, so no reconvergence point inside their function waits for them.
void splits_return(Warp *warp, WarpSplit split);
// Makes the lanes that wait at one reconvergence point ready, and returns them; 0 when none wait.
uint32_t splits_release(Warp *warp);
// Makes the split ready, to run after all the others.
void splits_postpone(Warp *warp, WarpSplit split);

#endif
