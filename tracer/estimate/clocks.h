// A clock for each warp: when it would get to where it is, if it had its SM to itself and every
// load hit in L2. Blocks start as earlier ones make room, so the last clock to stop gives the
// launch's critical path. The clocks also put the accesses of different blocks in a GPU's order.
#ifndef WARPREEL_ESTIMATE_CLOCKS_H
#define WARPREEL_ESTIMATE_CLOCKS_H

#include "tracer/estimate/machine_code.h"
#include "tracer/estimate/sm_sample.h"

typedef struct Estimator Estimator;
typedef struct EstimateBatch EstimateBatch;

// Cycles since the start of the launch or, for a warp, of its block.
typedef struct {
    double now;
    // Those of them spent on loads; on accesses that take several passes; on the flags of other
    // warps; and before a block was handed to a free SM.
    double memory, conflicts, waits, idle;
} PathTime;

typedef struct {
    PathTime time;
    Scoreboard board;
    double loads_due;
    PathTime last_poll;
    size_t steps_at_last_poll; // in the sample
    SampledWarp *sample;       // NULL unless what it does is being kept
} WarpClock;

// The first atomic of a block at one instruction.
typedef struct {
    uint32_t pc, warp;
    uint64_t address;
} FirstAtomic;

// The accesses of one instruction, in all blocks.
typedef struct {
    RequestKind kind;
    uint64_t lines, sectors, bytes;
    uint64_t home_sectors[HOME_COUNT];
    double l1_cycles, constant_cycles;
    double atomic_turns, atomic_cycles; // the second is its share of the busiest unit, over all SMs
    double wait_cycles;
} SiteTotals;

// What a block adds to its launch when it ends.
typedef struct {
    uint64_t index;
    PathTime length;
    double issue_cycles, l1_cycles; // of all its warps
    uint64_t bytes;                 // that they move beyond the SM
    uint64_t barriers, draws;       // the second counts accesses with WAIT_DRAWS
    double first_draw, last_draw;
    SampledWarp *sample; // NULL unless it is in the SM's sample
} BlockTotals;

// When a block starts, and its place among the blocks that the GPU holds at once.
typedef struct {
    PathTime start;
    uint32_t slot;
} BlockPlace;

typedef struct {
    Estimator *estimator;
    const MachineCode *code;
    uint64_t index;
    EstimateBatch *batch; // or NULL
    SiteTotals *sites;    // the batch's, or else the launch's
    BlockPlace place;     // unknown while it is in a batch
    BlockTotals totals;
    uint32_t polled_flag; // the last that it waited for, plus 1
    uint64_t handovers;   // the longest chain of blocks that it has waited for
    FirstAtomic first_cas_loop;
    WarpClock warps[LIMIT_BLOCK_WARPS];
} BlockClock;

static inline void clock_run(PathTime *time, Scoreboard *board, double *loads_due,
                             const Burst *burst) {
    if (scoreboard_waits(board, burst) && *loads_due > time->now) {
        time->memory += *loads_due - time->now;
        time->now = *loads_due;
    }
    if (burst->loads)
        *loads_due = time->now + burst->lead_cycles + burst->load_cycles;
    time->now += burst->solo_cycles;
}

// What any request costs the warp and its SM. Returns false if the access takes no instruction.
static inline bool estimator_add_request(BlockClock *block, uint32_t warp, uint32_t pc,
                                         const MemoryRequest *request) {
    const MachineOp *op = &block->code->ops[pc];
    SiteTotals *site = &block->sites[pc];
    WarpClock *clock = &block->warps[warp];
    site->bytes += request->bytes;
    if (op->is_free)
        return false;
    site->l1_cycles += request->l1_cycles;
    site->constant_cycles += request->constant_cycles;
    block->totals.l1_cycles += request->l1_cycles;
    clock->time.now += request->delay_cycles;
    clock->time.conflicts += request->delay_cycles;
    if (clock->sample)
        sampled_warp_add_access(clock->sample, pc, op->burst, request);
    return true;
}

// The slow path of estimator_basic_block.
void estimator_run_bursts(BlockClock *block, WarpClock *clock, uint32_t pc);

// The warp starts the basic block at `pc`.
static inline void estimator_basic_block(BlockClock *block, uint32_t warp, uint32_t pc) {
    WarpClock *clock = &block->warps[warp];
    const BurstRange *range = &block->code->basic_blocks[pc];
    block->totals.issue_cycles += range->issue_cycles;
    if (clock->sample || range->has_loads || clock->board.has_deferred ||
        clock->board.loads & range->awaited)
        estimator_run_bursts(block, clock, pc);
    else
        clock->time.now += range->solo_cycles;
}

#endif
