// What the files of the interpreter call in each other.
//
// A handler executes the instruction at `pc` for the lanes of `mask`, which is not empty and leaves
// out those whose guard was false. It returns false when the launch must stop. A control handler
// also makes its lanes ready again, at the instruction where they go on, or leaves them waiting.
// warp.c has the table of handlers.
#ifndef WARPREEL_CPU_EXECUTE_EXECUTE_H
#define WARPREEL_CPU_EXECUTE_EXECUTE_H

#include "tracer/cpu/state/block.h"

typedef enum {
    WARP_GOES_ON,
    WARP_SWITCHES, // to another of its splits
    WARP_WAITS,    // at a barrier, or has ended
    WARP_SPINS,    // on something that another warp must do
    WARP_PAUSES,   // the fuel is spent, or the launch has stopped
} WarpOutcome;

// warp.c: runs the warp until it cannot, or should not, go on.
WarpOutcome warp_run(Warp *warp);
// The handler of any instruction but a control instruction. It also sees to guards and checkers.
bool execute_instruction(Warp *warp, uint32_t pc, uint32_t mask);

// compute.c: any instruction with OPCODE_SCALAR.
void compute(Warp *warp, uint32_t pc, uint32_t mask);
// A quicker handler for one with a SIMD function, which is no select and is not speculated.
bool compute_tagged(Warp *warp, uint32_t pc, uint32_t mask);

// access.c, access_shared.c and texture_fetch.c: handlers.
bool access_memory(Warp *warp, uint32_t pc, uint32_t mask);
bool access_shared(Warp *warp, uint32_t pc, uint32_t mask);
bool access_texture(Warp *warp, uint32_t pc, uint32_t mask);

// matrix.c: the handler of instructions with OPCODE_MATRIX.
bool matrix_execute(Warp *warp, uint32_t pc, uint32_t mask);

// collective.c: the control handler of shuffles, votes and __syncwarp.
void collective_arrive(Warp *warp, WarpSplit split);
// Executes one that has all its lanes by now, or with `despite_absence` one that never will.
bool collective_complete(Warp *warp, bool despite_absence);

// exchange.c: gives the lanes of a collective their results.
void exchange(Warp *warp, const Collective *collective);

// barrier.c: a control handler.
void barrier_arrive(Warp *warp, WarpSplit split);
// Opens the barriers that waited only for threads which have since exited.
void barrier_review(Block *block);

// call.c: two control handlers.
void call_enter(Warp *warp, WarpSplit split);
void call_return(Warp *warp, WarpSplit split);
// Empties the warp's call stacks.
void calls_reset(Warp *warp);
void calls_free(Warp *warp);

// call_library.c: a call of a function that no module defines.
void call_library(Warp *warp, uint32_t pc, uint32_t mask);

// spin.c: after a poll has read `values`, lane after lane. `unchanged` is the lanes in which an
// atomic left memory as it was. Returns the lanes that spin.
uint32_t spin_poll(Warp *warp, uint32_t pc, uint32_t mask, const uint64_t *addresses,
                   const uint8_t *values, uint32_t unchanged);
// The split has just branched back from `pc`.
WarpOutcome spin_back_edge(Warp *warp, WarpSplit split, uint32_t pc);

// what_if.c: for a PollOracle, whose context is the Warp.
bool what_if_spins(void *warp, uint32_t pc, uint32_t lane, uint64_t value);

// run_block.c: runs a block until it ends, yields, or stops the launch. It must then be committed.
void block_run(Block *block);
void block_fill_up(Block *block);
// Tells the host how far the launch is, if it is time to, and notes whether it must stop.
void launch_poll(const LaunchState *launch, struct LaunchResults *results);

// block.c
Block *block_new(const LaunchState *launch, GlobalState *global);
// `batch` is NULL unless the block has a journal.
void block_start(Block *block, uint64_t index, TraceBatch *batch);
// Forgets the results of a block that has run ahead in vain.
void block_abandon(Block *block);
void block_free(Block *block);

#endif
