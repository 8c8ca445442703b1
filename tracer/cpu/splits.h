// Divergence: which of a warp's lanes run next, and where those that parted meet again.
//
// Lanes that reach a join wait for the rest of its members. As on GPUs since Volta, that is only a
// preference: when the others spin or wait at a barrier, the lanes at the join are let go.
#ifndef WARPREEL_CPU_SPLITS_H
#define WARPREEL_CPU_SPLITS_H

#include "tracer/cpu/machine.h"

// Adds the path, or its lanes to one that stands at the same place.
void splits_add(SplitList *splits, WarpSplit split);
// Takes the lanes of the next ready path if `split` has come to where they are, as the two ways
// into the body of `if (a || b)` do. There must be one.
uint32_t splits_merge_next(SplitList *ready, WarpSplit split);
// The lanes of `split` are about to part, and should meet at `pc`, which may be PTX_NONE.
void splits_diverge(Warp *warp, WarpSplit split, uint32_t pc);
// The path has come to where a join may be. Gives the lanes that go on.
uint32_t splits_reconverge(Warp *warp, WarpSplit split);
// These lanes have ended, so no join waits for them.
void splits_exit(Warp *warp, uint32_t mask);
// These lanes have returned, so no join inside their function waits for them.
void splits_return(Warp *warp, WarpSplit split);
// Lets go the lanes at one join, and gives them; 0 when none wait.
uint32_t splits_release(Warp *warp);
// Makes the path ready, to run after all the others.
void splits_postpone(Warp *warp, WarpSplit split);

#endif
