// What the files of this folder share. recorder.c keeps the reel's budget, launch_trace.c sums up
// a launch, block_trace.c counts and logs a block's events, and replay.c turns a log into a reel's
// block.
#ifndef WARPREEL_TRACE_STATE_H
#define WARPREEL_TRACE_STATE_H

#include "tracer/base/bounds.h"
#include "tracer/base/map.h"
#include "tracer/history/history.h"
#include "tracer/trace/arrays.h"
#include "tracer/trace/block_log.h"
#include "tracer/trace/trace.h"

#include <pthread.h>

// How a program's instructions map onto the reel.
typedef struct {
    uint32_t kernel;          // in the reel
    uint32_t *line_of;        // for each instruction, an index in `lines`
    LIST(ReelLocation) lines; // by source, then line
    uint32_t *phases;         // for each of the program's, an index in the reel's
} KernelMap;

struct Recorder {
    Reel *reel;
    RecorderOptions options;
    LIST(KernelMap *) kernels;
    Map kernels_by_function;
    Map profiles_by_hash;
    Map shapes;            // by kernel and shape: how many launches were recorded
    Map latest_of_shape;   // likewise: the last of those
    Map large_recordings;  // by kernel, shape and parameters: a recorded launch, if it was large
    uint64_t spent_bytes;  // on lane-level recordings and tiles, as they will be in the file
    uint64_t logged_bytes; // raw, in the blocks that were kept
    uint64_t profile_bytes;
    uint64_t contents_bytes;         // the part of spent_bytes that whole arrays take
    LIST(BlockTrace *) spare_blocks; // for the memory of their logs
    pthread_mutex_t spare_lock;
    LIST(Twins *) twins; // of the program, and of what it loads; each made for its first history
    Map twins_by_ptx;    // from the address of a list of PTX, to an index plus 1
    uint64_t history_bytes, history_instructions;
};

typedef struct {
    Counters counters;
    uint64_t span;
    uint64_t worst_waste, worst_address; // of its most wasteful access, plus 1
    Space worst_space;
    double bound_ns[BOUND_COUNT];
} LineCounts;

struct LaunchTrace {
    Recorder *recorder;
    const EngineHost *host;
    const Launch *launch;
    const Program *program;
    const KernelMap *map;
    ReelLaunch record;
    ReelProfile profile;
    ArrayNames arrays;
    bool is_recorded; // has arrays, tiles and its sample of blocks
    bool is_serial;   // see GradingHooks
    uint32_t warp_count, open_blocks, finding_blocks;
    uint64_t block_count, blocks_per_tile;
    uint64_t grid_barrier; // see SpecialFacts
    LineCounts *lines;
    BasicBlockCounts *basic_blocks; // by the instruction that starts each
    Estimator *estimator;           // or NULL
    uint32_t *line_spans;           // for block 0's current step, by warp and line
    Engine *engine;                 // NULL unless whole arrays are kept
    LIST(struct AllocationUse) uses;
    Map uses_by_address;
};

typedef struct {
    uint64_t span;
    uint64_t warp_instructions, lane_instructions; // in this step
    uint32_t busy, phase;
    uint32_t rounds; // in the step's earlier sync intervals
    uint32_t round;  // that its events are in now
    uint32_t shuffles;
    bool has_accesses; // this and `shuffles` are of the current sync interval
    ReelTile *tile;
} WarpCounts;

struct BlockTrace {
    LaunchTrace *launch;
    uint64_t index;
    TraceBatch *batch;              // or NULL
    LineCounts *lines;              // the batch's, or else the launch's
    BasicBlockCounts *basic_blocks; // likewise
    const Instruction *code;
    const uint32_t *line_of;
    bool is_kept;
    WarpCounts warps[LIMIT_BLOCK_WARPS];
    ReelTile unused_tile;
    ReelStep step; // the current one
    bool step_has_phase;
    uint64_t span; // when it began
    uint64_t step_count;
    LIST(ReelStep) steps;
    BlockLog log;
    BlockClock clock;
};

// What a batch adds to a tile.
typedef struct {
    ReelTile *target;
    ReelTile counts;
} BatchedTile;

struct TraceBatch {
    LaunchTrace *launch;
    LineCounts *lines;
    BasicBlockCounts *basic_blocks;
    LIST(BatchedTile) tiles;
    uint64_t span; // of its longest block
    EstimateBatch *estimate;
};

// recorder.c
const KernelMap *recorder_map(Recorder *recorder, const Program *program);
// Whether the user named the launch that comes next.
bool recorder_is_asked_for_next(const Recorder *recorder);
// Decides whether the launch is recorded, and if not, which earlier one stands for it.
void recorder_choose(Recorder *recorder, LaunchTrace *launch);
bool recorder_has_room(const Recorder *recorder, bool is_wanted);
// Takes over the launch's record and profile.
uint32_t recorder_add_launch(Recorder *recorder, LaunchTrace *launch);

// contents.c and contents_keep.c: for a launch that has an `engine`.
void contents_note_access(const BlockTrace *block, uint32_t warp, uint32_t pc,
                          const TracedAccess *access);
void contents_keep(LaunchTrace *launch);

// block_trace.c
// Points a block at the counters of its batch, or of the launch.
void block_trace_connect(BlockTrace *block, TraceBatch *batch);
void block_trace_free(BlockTrace *block);

// histories.c: empty unless the reel is to have histories.
ReelPacked histories_record(const BlockTrace *block, const ReelBlock *recording);

// replay.c: fills an empty block.
void replay_block(const BlockTrace *trace, ReelBlock *block);

#endif
