// Finds loops that never end, and blocks that wait for a change that no thread will make.
//
// Besides its hooks, this check is called directly: the interpreter tells it of each backward
// branch, and the scheduler asks it whether a block is stuck.
#ifndef WARPREEL_CPU_CHECK_HANGS_H
#define WARPREEL_CPU_CHECK_HANGS_H

#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/diagnose/hangs.h"

// A warp's search for a state that it has been in before.
typedef struct {
    uint64_t iterations, next_sample;
    uint64_t samples, window; // since the snapshot, and how many make it time for the next
    uint64_t state, memory_version, barriers_passed; // the snapshot
    Loop widest, earlier_widest;                     // since the snapshot, and before it
    uint32_t checked_pcs[2];                         // the loops whose bounds were checked last
    uint32_t looping_lanes;                          // since the snapshot
    bool has_input;      // since the snapshot, something from outside may have affected a branch
    bool is_spinning;    // the state has recurred, and only a change in memory can end the loop
    bool is_stuck;       // and all live lanes are in that loop
    bool is_stuck_alone; // and the loop has no barrier
} LoopMonitor;

static inline LoopMonitor *loop_monitor(const Warp *warp) {
    return warp->checker_state[CHECKER_HANGS];
}

// The warp's next steps may depend on something besides its registers, as after a load.
static inline void hangs_note_input(Warp *warp) {
    loop_monitor(warp)->has_input = true;
}

// The slow path of hangs_back_edge.
void hangs_sample(Warp *warp, WarpSplit split, uint32_t pc);

// `split` has just branched back from `pc`. Stops the launch if that loop is endless.
static inline void hangs_back_edge(Warp *warp, WarpSplit split, uint32_t pc, bool yields) {
    enum { ITERATIONS_PER_YIELD = 16 }; // since an iteration that yields is slow
    LoopMonitor *monitor = loop_monitor(warp);
    if (pc - split.pc >= monitor->widest.length)
        monitor->widest = (Loop){pc, pc - split.pc + 1};
    monitor->looping_lanes |= split.mask;
    monitor->iterations += yields ? ITERATIONS_PER_YIELD : 1;
    if (monitor->iterations >= monitor->next_sample)
        hangs_sample(warp, split, pc);
}

// Whether the block can only repeat its loops until another block changes memory.
bool hangs_block_is_stuck(const Block *block, uint64_t memory_version);
// A thread in the longest loop of a block that is stuck.
Looper hangs_stuck_thread(const Block *block);
// Points at the block's longest loop, if it has one. The arguments are as for note_timeout.
void hangs_note_timeout(Block *block, bool is_over_limit);

#endif
