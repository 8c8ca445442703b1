// Divergence: which of a warp's lanes run next, and where those that parted meet again.
//
// Lanes that reach a join wait for the rest of its members. As on GPUs since Volta, that is only a
// preference: when the others spin or wait at a barrier, the lanes at the join are let go.
#ifndef WARPREEL_CPU_PATHS_H
#define WARPREEL_CPU_PATHS_H

#include "tracer/cpu/machine.h"

// Adds the path, or its lanes to one that stands at the same place.
void paths_add(Paths *paths, Path path);
// Takes the lanes of the next ready path if `path` has come to where they are, as the two ways into
// the body of `if (a || b)` do. There must be one.
uint32_t paths_catch_up(Paths *ready, Path path);
// The lanes of `path` are about to part, and should meet at `at`, which may be PTX_NONE.
void paths_expect(Warp *warp, Path path, uint32_t at);
// The path has come to where a join may be. Gives the lanes that go on.
uint32_t paths_arrive(Warp *warp, Path path);
// These lanes have ended, so no join waits for them.
void paths_forget(Warp *warp, uint32_t mask);
// These lanes have returned, so no join inside their function waits for them.
void paths_leave(Warp *warp, Path path);
// Lets go the lanes at one join, and gives them; 0 when none wait.
uint32_t paths_release(Warp *warp);
// Makes the path ready, to run after all the others.
void paths_postpone(Warp *warp, Path path);

#endif
