// Carrying out instructions. Each of these is for lanes whose guard, if any, held. Those that give
// a bool give false when the launch must stop.
#ifndef WARPREEL_CPU_EXECUTE_H
#define WARPREEL_CPU_EXECUTE_H

#include "tracer/cpu/machine.h"

typedef enum {
    WARP_GOES_ON,
    WARP_SWITCHES, // to another of its paths
    WARP_WAITS,    // at a barrier, or has ended
    WARP_SPINS,    // for something that another warp must do
    WARP_PAUSES,   // the fuel is spent, or the launch has stopped
} WarpOutcome;

// warp.c: runs the warp until it cannot, or should not, go on.
WarpOutcome warp_run(Warp *warp);

// compute.c: an instruction up to OP_LAST_SCALAR.
void compute(Warp *warp, uint32_t pc, uint32_t mask);

// access.c
bool access_memory(Warp *warp, uint32_t pc, uint32_t mask);
bool access_texture(Warp *warp, uint32_t pc, uint32_t mask);
// For library functions, by generic address. These check bounds only.
bool access_bytes(Warp *warp, uint32_t pc, uint32_t lane, uint64_t address, void *bytes,
                  size_t size, bool writes);

// collective.c: shuffles, votes and __syncwarp. The path is ready again once it has happened.
void collective_arrive(Warp *warp, WarpSplit split);
// Carries out one that has all its lanes by now, or with `despite_absence` one that never will.
bool collective_complete(Warp *warp, bool despite_absence);

// barrier.c
void barrier_arrive(Warp *warp, WarpSplit split);
// Opens the barriers that waited only for threads which have since ended.
void barrier_review(Block *block);

// call.c. Each makes its lanes ready, at the place where they go on.
bool call_enter(Warp *warp, WarpSplit split);
void call_return(Warp *warp, WarpSplit split);
// A hash of the calls that the lane is in.
uint64_t call_signature(const Warp *warp, uint32_t lane);

// call_library.c: a call of a function that no module defines.
bool call_library(Warp *warp, uint32_t pc, uint32_t mask);

// heap.c: memory that the engine allocates itself. The address is 0 if there is no room.
uint64_t heap_allocate(LaunchState *run, uint64_t size, const char *name);
// False if heap_allocate did not give this address, or it is free already.
bool heap_release(LaunchState *run, uint64_t address);

// loops.c: the path has just jumped back from `pc`.
WarpOutcome loops_turn(Warp *warp, WarpSplit split, uint32_t pc);

// Whether the block can only go round its loops until another changes memory.
bool loops_hold_block(const Block *block);

// block.c
Block *block_new(LaunchState *run);
void block_start(Block *block, uint64_t index);
void block_free(Block *block);

// scheduler.c: runs every block of the launch.
void scheduler_run(LaunchState *run);

#endif
