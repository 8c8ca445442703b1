// The events of a launch. An engine reports what each warp did; this counts it, and records a
// sample of the blocks. The CPU engine reports every block. The GPU engine reports only the sample,
// and then supplies its own counts: see recount.c below.
//
//     launch = trace_launch_begin(...)
//     block = trace_block_new(launch), for each block that runs at one time
//     for each block, in any order:
//         trace_block_begin(block, index, NULL)
//         trace_basic_block, then the events of its instructions; trace_step at each barrier
//         trace_block_end(block)
//     trace_block_free(block)
//     trace_launch_end(launch, ...)
//
// `pc` indexes the program's instructions, and `mask` is the lanes that take part, never empty.
// Only the order within one warp matters, and that a step's events come before its trace_step.
#ifndef WARPREEL_TRACE_TRACE_H
#define WARPREEL_TRACE_TRACE_H

#include "tracer/engine/engine.h"
#include "tracer/estimate/estimate.h"
#include "tracer/model/lane_pattern.h"
#include "tracer/trace/recorder.h"

typedef struct LaunchTrace LaunchTrace;
typedef struct BlockTrace BlockTrace;
typedef struct TraceBatch TraceBatch;

// Saves working out an access's costs again. An engine may keep one for each instruction, space,
// mask and set of addresses relative to an origin. In shared memory the origin is a multiple of the
// width and of 4, and elsewhere of 128. Zero is unknown.
typedef struct {
    union {
        GlobalCounters global;
        SharedCounters shared;
        AtomicCounters atomic;
    };
    KnownRequest request;
} KnownCosts;

// A load, store, atomic or texture fetch. Lanes that go to different spaces make one each.
// Parameters, of the kernel or of a call, are not accesses.
typedef struct {
    Space space;
    uint32_t mask;
    const uint64_t *addresses; // 32, within the space
    // 32 times the instruction's width in bytes: what each lane read or wrote, or an atomic left.
    const void *values;
    const void *found;  // likewise, what an atomic found; else NULL
    uint32_t spin_mask; // lanes that spin: they poll again, and read the same
    uint32_t undefined; // lanes whose value nothing had written
    // From an engine that has its launches estimated.
    uint32_t unchanged; // lanes whose write left memory as it was
    MemoryHome home;
    PollOracle oracle;
    const LanePattern *pattern; // or NULL. One that is kept must last until the block ends.
    KnownCosts *known;          // or NULL
    uint64_t origin;
    bool is_deferred; // trace_follow_pattern will be called for it
} TracedAccess;

typedef struct {
    uint32_t mask;
    const uint32_t *sources, *received, *offered; // 32 each
    uint32_t undefined;
} TracedShuffle;

// With `code`, the launch's time is estimated, and its span includes waits between warps. Every
// block must then be reported. All four arguments must last until trace_launch_end.
LaunchTrace *trace_launch_begin(const EngineHost *host, const Launch *launch,
                                const Program *program, const MachineCode *code);
// For an engine that reports every block, and whose allocations have their bytes: has the launch's
// whole arrays kept, if the reel wants them.
void trace_follow_memory(LaunchTrace *launch, Engine *engine);
// Returns the launch's index in the reel, and frees the trace. Every block must have ended.
uint32_t trace_launch_end(LaunchTrace *launch, LaunchOutcome outcome, uint64_t measured_ns);
// Adds a launch that is known to count the same as an earlier one, and returns its index. Returns
// REEL_NONE if the user asked for it to be recorded.
uint32_t trace_cached_launch(const EngineHost *host, const Launch *launch, const Program *program,
                             uint32_t earlier);
// For a cooperative launch: the address of its counters.
void trace_set_grid_barrier(LaunchTrace *launch, uint64_t address);
// Whether the block belongs to the sample that is kept lane by lane.
bool trace_samples_block(const LaunchTrace *launch, uint64_t index);
// What the launch's index in the reel will be.
uint32_t trace_launch_index(const LaunchTrace *launch);
ReelLocation trace_location(const LaunchTrace *launch, uint32_t pc);
// The array that holds the address, or the nearest that it may have strayed from, or NULL. `width`
// is the element size to use if the source has none. Valid until the next call.
const ReelArray *trace_array_near(LaunchTrace *launch, Space space, uint64_t address,
                                  uint32_t width);

// Any thread may call these two.
BlockTrace *trace_block_new(LaunchTrace *launch);
void trace_block_free(BlockTrace *block);
// `batch` may be NULL: see batch.c below.
void trace_block_begin(BlockTrace *block, uint64_t index, TraceBatch *batch);
// Keeps the block lane by lane, if the budget allows, though it is not in the sample.
void trace_keep_block(BlockTrace *block);
void trace_block_end(BlockTrace *block);

// The warp starts the basic block at `pc`.
void trace_basic_block(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask);
void trace_access(BlockTrace *block, uint32_t warp, uint32_t pc, const TracedAccess *access);
// The same, quicker, for a plain load or store of shared memory whose costs are known. No lane
// spins or has an undefined value, and it is no part of a wait between warps.
void trace_known_shared(BlockTrace *block, uint32_t warp, const LanePattern *pattern,
                        uint64_t origin, KnownCosts *known, const void *values);
void trace_shuffle(BlockTrace *block, uint32_t warp, uint32_t pc, const TracedShuffle *shuffle);
// `taken_mask` is the lanes whose guard was true, for a conditional branch or any other guarded
// instruction; this comes before that instruction's own event.
void trace_guard(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask, uint32_t taken_mask);
// A selp, vote, match, redux, barrier, warp sync, fence, phase or exit. `taken_mask` is the lanes
// whose condition was true, for the first two.
void trace_mark(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask, uint32_t taken_mask);
void trace_combines(BlockTrace *block, uint32_t pc, uint32_t count);
// A block barrier has released its threads.
void trace_step(BlockTrace *block);

// batch.c: for blocks that run before their turn, on any thread. Their events go to a batch, and
// change nothing of the launch. `running` is the batch's last block if it has not ended, else NULL.
// A block of the sample must not end in a batch.
TraceBatch *trace_batch_new(LaunchTrace *launch);
// Whether a block in a batch may make this access to global or shared memory.
bool trace_batch_allows(const LaunchTrace *launch, uint32_t pc, uint32_t mask);
size_t trace_batch_bytes(const TraceBatch *batch);
// Both empty the batch. The first adds it to the launch, and `running` then goes on without it.
void trace_batch_commit(TraceBatch *batch, BlockTrace *running);
void trace_batch_discard(TraceBatch *batch, BlockTrace *running);
void trace_batch_free(TraceBatch *batch);
// A batch does not follow who reads and writes whole arrays. So its accesses outside shared and
// local memory are deferred, and reported again here when it is committed, without their values.
void trace_follow_pattern(LaunchTrace *launch, uint64_t block, uint32_t warp,
                          const LanePattern *pattern, uint64_t origin, uint32_t unchanged);
// An atomic whose result is not needed may be made later than it is reported. The first returns
// where the block's next event will be logged, and the second supplies that atomic's values.
size_t trace_log_position(const BlockTrace *block);
void trace_log_atomic(BlockTrace *block, size_t position, const void *left, const void *found);

// recount.c: for an engine that reports the events of the sample only, and counts all blocks
// itself. Lists up to `most` of the sample, block 0 first, and returns its size.
size_t trace_sampled_blocks(const LaunchTrace *launch, uint64_t *indexes, size_t most);
// Comes just before trace_block_end: the block had this many more events and steps, which were not
// reported.
void trace_block_cut(BlockTrace *block, uint64_t events, uint64_t steps);
// Once all blocks have ended, forgets what their events added to the launch. The functions below
// then supply the counts.
void trace_recount(LaunchTrace *launch, uint64_t span);
void trace_add_basic_blocks(LaunchTrace *launch, uint32_t pc, uint64_t warps, uint64_t lanes);
void trace_add_counters(LaunchTrace *launch, uint32_t pc, const Counters *counters);
void trace_set_recording_time(LaunchTrace *launch, uint64_t nanoseconds);
// For the engine to fill in.
ReelTile *trace_tiles(LaunchTrace *launch, size_t *count);

#endif
