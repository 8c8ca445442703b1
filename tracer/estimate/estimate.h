// Estimates how long a launch would take on a described GPU. docs/estimate.md has the method.
//
//     estimator = estimator_new(...)
//     for each block, in any order and several at a time:
//         estimator_block_begin; its warps' basic blocks and accesses, and its barriers;
//         estimator_block_end
//     estimator_finish(...)
//
// Every block adds to the totals of each unit of the GPU, and to the critical path. Two samples
// give what depends on the order in which a GPU runs things: some of the cache lines for L2, and
// the blocks of one SM for L1 and for how well warps overlap.
#ifndef WARPREEL_ESTIMATE_ESTIMATE_H
#define WARPREEL_ESTIMATE_ESTIMATE_H

#include "tracer/estimate/clocks.h"

typedef struct {
    uint64_t blocks;
    uint32_t threads;      // of a block
    uint64_t shared_bytes; // likewise
    bool is_serial;        // one block runs at a time, on one SM
} LaunchShape;

// Answers whether a lane whose poll has just been executed would poll the same address again, had
// it read `value`.
typedef struct {
    bool (*would_spin)(void *context, uint32_t pc, uint32_t lane, uint64_t value);
    void *context;
} PollOracle;

// A load, store, atomic or texture fetch of one warp, in one space.
typedef struct {
    uint32_t pc;
    Space space;
    uint32_t mask;
    const uint64_t *addresses; // 32
    const uint8_t *values;     // 32 of the instruction's width: read, written, or left by an atomic
    bool is_atomic;
    bool spins;          // all its lanes poll again, and read the same
    uint32_t unchanged;  // lanes whose write left memory as it was
    uint32_t wavefronts; // of a shared load or store
    MemoryHome home;
    PollOracle oracle;
    KnownRequest *known; // may be NULL: see KnownCosts in trace/trace.h
    uint64_t origin;
} WarpAccess;

typedef struct {
    uint64_t warps, lanes;
} BasicBlockCounts;

// The caller frees `site_ns`, and the schedule's items.
typedef struct {
    ReelEstimate estimate;
    double (*site_ns)[BOUND_COUNT]; // by pc: its share of each bound
    LIST(ReelSlice) schedule;
    double queue_share; // of its longest warp's work, what is left if a queue's jobs are shared
    uint64_t lock_span; // the span of the longest queue for a lock
} LaunchEstimate;

// The model and the code must last until estimator_finish.
Estimator *estimator_new(const GpuModel *model, const MachineCode *code, LaunchShape shape);
// With a batch, the block adds only to that, and may run on any thread.
void estimator_block_begin(Estimator *estimator, BlockClock *block, uint64_t index,
                           EstimateBatch *batch);
// Whether the access may be part of a wait between warps. A block in a batch cannot make it.
bool estimator_may_wait(const Estimator *estimator, uint32_t pc, uint32_t mask);
// `span` is the warp's, with this access counted. Returns what waiting for another warp raises it
// to.
uint64_t estimator_access(BlockClock *block, uint32_t warp, const WarpAccess *access,
                          uint64_t span);
void estimator_barrier(BlockClock *block);
void estimator_block_end(BlockClock *block);

// batch.c. `running` is the batch's last block, if that has not ended; else NULL.
EstimateBatch *estimate_batch_new(const Estimator *estimator);
size_t estimate_batch_bytes(const EstimateBatch *batch);
// Adds the batch to the launch, as if its blocks ran now, and empties it.
void estimate_batch_commit(EstimateBatch *batch, Estimator *estimator, BlockClock *running);
void estimate_batch_discard(EstimateBatch *batch, const Estimator *estimator, BlockClock *running);
void estimate_batch_free(EstimateBatch *batch);

// Frees the estimator. `counts` is indexed by the pc at which a basic block starts.
LaunchEstimate estimator_finish(Estimator *estimator, const BasicBlockCounts *counts,
                                bool wants_schedule);

#endif
