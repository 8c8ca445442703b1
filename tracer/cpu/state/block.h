// A running block and its warps. A block owns all that is reached from here, except for `launch`,
// which it only reads, and `global`, which it shares with the other blocks.
#ifndef WARPREEL_CPU_STATE_BLOCK_H
#define WARPREEL_CPU_STATE_BLOCK_H

#include "tracer/base/bounds.h"
#include "tracer/cpu/state/journal.h"
#include "tracer/cpu/state/launch.h"
#include "tracer/cpu/state/results.h"
#include "tracer/cpu/state/storage.h"

enum { BARRIER_COUNT = 16 };

// What is known of a register besides its values. Each member is a set of lanes.
typedef struct {
    uint32_t loaded;      // the value derives from a load or a shuffle
    uint32_t undefined;   // some of its bits are undefined; check/undefined.h knows which, and why
    uint32_t combined[2]; // speculated arithmetic made it from two, and from three, loaded values
} RegisterTags;

// Lanes of a warp that execute together. As two whole words, it is passed in registers.
typedef struct {
    _Alignas(8) uint32_t pc;
    uint32_t mask;
    uint32_t depth; // of calls
} WarpSplit;

// Each lane is in at most one split.
typedef struct {
    WarpSplit items[WARP_SIZE];
    uint32_t count;
} SplitList;

// An instruction at which lanes that diverged wait for each other.
typedef struct {
    uint32_t pc, depth;
    uint32_t members, arrived;
} ReconvergencePoint;

// The lanes that execute a shuffle, vote, match, redux or __syncwarp together.
typedef struct {
    SplitList splits;            // each at an instruction of the same kind
    uint32_t present;            // all their lanes
    uint32_t outsiders;          // the lanes whose member mask leaves themselves out
    uint32_t members[WARP_SIZE]; // for each lane, the live lanes that its member mask names
} Collective;

// A call that a lane has not returned from yet.
typedef struct {
    uint32_t call_pc, routine;
    size_t saved; // for a recursive call, where the routine's registers are saved
} CallFrame;

typedef LIST(CallFrame) CallStack;

// What execute/spin.c needs to notice lanes that wait for memory to change.
typedef struct {
    uint64_t *last_reads;     // by poll and lane: a hash of the address and the value
    uint64_t accesses;        // how many so far, polls aside
    uint32_t rereads;         // polls that read the same again, whatever was done in between
    bool must_yield;          // at the next backward branch
    uint32_t yielded;         // the lanes that have yielded
    uint64_t yielded_version; // since memory had this version
} SpinState;

typedef struct {
    struct Block *block;
    const LaunchState *launch;
    uint32_t index, live;
    WarpRegister *registers;
    RegisterTags *tags; // by register
    void *checker_state[MAX_CHECKERS];
    char *register_memory;
    SplitList ready;                               // the last runs next
    SplitList syncing;                             // at a collective that needs more lanes
    SplitList waiting;                             // at a block barrier
    LIST(ReconvergencePoint) reconvergence_points; // innermost last
    uint32_t forced; // lanes released from a reconvergence point because `syncing` may need them
    // Local memory: lane after lane, `local_stride` bytes each, and a LocalFlags for each byte.
    uint8_t *local;
    uint16_t *local_flags;
    size_t local_stride;
    CallStack *stacks;            // by lane; NULL until the first call
    struct SavedRegisters *saved; // likewise; execute/call.c's own
    SpinState spin;
} Warp;

typedef struct {
    uint32_t arrived[LIMIT_BLOCK_WARPS];
    uint32_t waiting[LIMIT_BLOCK_WARPS]; // those of them that wait, as bar.arrive does not
    uint32_t threads;                    // how many have arrived
    uint32_t expected;                   // 0 for every live thread
    uint32_t votes;                      // how many arrived with a true predicate
    ThreadSite first;                    // to arrive
} Barrier;

// What a block asks of the thread that runs it, when there are several: see execute/team.h.
typedef struct Job {
    bool (*take_turn)(struct Job *job);
    void (*refuel)(struct Job *job);
    void (*stop_others)(struct Job *job); // in the block's turn; returns once they have stopped
} Job;

// One Block serves for many blocks of a launch, one after another. What it served for before must
// change no result, since that depends on the number of jobs.
typedef struct Block {
    const LaunchState *launch;
    GlobalState *global;
    uint64_t index;
    Job *job;             // or NULL
    Journal *journal;     // NULL unless it runs ahead of its turn
    int64_t fuel;         // warp instructions until the scheduler must look at the time
    int64_t counted_fuel; // when the results' instructions were last brought up to date
    uint64_t
        memory_version; // goes up whenever this block, or one that it waits for, changes memory
    // Until a warp spins, any deferrable write counts as a change, since it may not be made yet.
    bool has_spun;
    PatternTable patterns;
    Map committed_causes; // the keys of the detections that it has committed
    BlockTrace *trace;
    BlockResults results;
    void *checker_state[MAX_CHECKERS];
    Storage *shared;
    Warp *warps;
    LIST(uint32_t) block_specials; // the registers that differ from block to block
    uint32_t live_threads;
    Barrier barriers[BARRIER_COUNT];
    uint32_t open_barriers; // a bit for each that threads have arrived at
    uint64_t barriers_passed;
    uint32_t stray_accesses; // that --keep-going has skipped
} Block;

// Runs the next statement once for each warp of a block.
#define EACH_WARP(warp, block)                                                                     \
    for (Warp * (warp) = (block)->warps; (warp) < (block)->warps + (block)->launch->warp_count;    \
         (warp)++)

static inline uint32_t thread_of(const Warp *warp, uint32_t lane) {
    return warp->index * WARP_SIZE + lane;
}

static inline ThreadSite thread_site(const Warp *warp, uint32_t pc, uint32_t lane) {
    return (ThreadSite){warp->block->index, thread_of(warp, lane), pc};
}

static inline uint32_t splits_lanes(const SplitList *splits) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < splits->count; i++)
        lanes |= splits->items[i].mask;
    return lanes;
}

static inline size_t call_depth(const Warp *warp, uint32_t lane) {
    return warp->stacks ? warp->stacks[lane].count : 0;
}

static inline uint64_t call_stack_hash(const Warp *warp, uint32_t lane) {
    uint64_t hash = 0;
    for (size_t i = 0; i < call_depth(warp, lane); i++)
        hash = hash_word(hash, warp->stacks[lane].items[i].call_pc + 1);
    return hash;
}

// Always returns false.
static inline bool block_stop(Block *block, LaunchOutcome outcome, StickyError sticky) {
    return launch_stop(&block->results.stop, outcome, sticky);
}

// Call it before using anything that blocks share. Returns false if the block has run ahead in
// vain. It has then been stopped, and must leave all that alone.
static inline bool block_take_turn(Block *block) {
    return !block->journal || block->job->take_turn(block->job);
}

static inline bool block_is_stopped(const Block *block) {
    return block->results.stop.stopped;
}

#endif
