// What the files of this folder share while a launch runs, and after it.
#ifndef WARPREEL_ESTIMATE_STATE_H
#define WARPREEL_ESTIMATE_STATE_H

#include "tracer/estimate/estimate.h"
#include "tracer/estimate/heap.h"
#include "tracer/estimate/l2_sample.h"
#include "tracer/estimate/scaling.h"

// What can be the busiest part of an SM, or of its share of the card. The pipes come first.
typedef enum {
    UNIT_L1 = PIPE_COUNT,
    UNIT_CONSTANT,
    UNIT_PORT, // between the SM and L2
    UNIT_L2,
    UNIT_DRAM,
    UNIT_ATOMICS,
    UNIT_BLOCKS, // hands out blocks
    UNIT_PATH,   // no unit: the critical path
    UNIT_COUNT
} Unit;

// The accesses of one instruction in the replay of an SM.
typedef struct {
    double lines, sectors, missed_lines, missed_sectors; // in L1
    double stall_cycles;
    double slow_debt; // sectors that DRAM should have served by now, and has not
} SiteReplay;

typedef struct Atomics Atomics;
typedef struct Waits Waits;

// The block that took the most from a counter of jobs, and what all took.
typedef struct {
    uint64_t all_draws, most_draws, barriers;
    double cycles; // from its first draw to its last
} JobQueue;

// How a quantity is spread over the blocks.
typedef struct {
    double sum, sum_of_squares, most;
} Spread;

// What takes the place of the L2 sample in a launch that is scaled from some of its blocks.
typedef struct {
    DramTraffic *traffic; // by pc; NULL in any other launch
    double contention;    // how many times more atomics the busiest address gets
} ScaledLaunch;

struct Estimator {
    const GpuModel *model;
    const MachineCode *code;
    LaunchShape shape;
    uint32_t warp_count, registers, sms_used;
    Occupancy occupancy;
    uint64_t slot_count; // the blocks that the GPU holds at once

    DueHeap free_slots;
    LIST(PathTime) slots; // when each was last left
    double next_start;    // no block starts before this
    PathTime end;         // of the last block to end
    PathTime sum;         // of the times that the blocks took
    Spread issue_cycles, l1_cycles;
    uint64_t most_bytes; // of one block
    JobQueue queue;

    SiteTotals *sites; // by pc
    L2Sample l2_sample;
    SmSample sm_sample;
    Atomics *atomics;   // NULL until the first in global memory
    uint64_t handovers; // see ReelEstimate
    Waits *waits;       // NULL if the code has none
    ScaledLaunch scaled;
};

// A block that has ended in a batch.
typedef struct {
    BlockTotals totals;
    size_t l2_events; // of the batch, up to its end
} BatchedBlock;

struct EstimateBatch {
    SiteTotals *sites;
    Atomics *atomics;
    L2Batch l2;
    LIST(BatchedBlock) blocks;
};

static inline double scaled_contention(const Estimator *estimator) {
    return estimator->scaled.traffic ? estimator->scaled.contention : 1;
}

static inline double ns_to_cycles(const GpuModel *model, double ns) {
    return ns * model->sm.clock_mhz / 1000;
}

// estimator.c
double barrier_cycles(const Estimator *estimator);
// These two are called for each block in the order of the launch.
BlockPlace estimator_admit(Estimator *estimator, const BlockTotals *block);
void estimator_retire(Estimator *estimator, BlockPlace place, const BlockTotals *block);

// request.c: may use `room`, whose `lines` has room for MAX_REQUEST_LINES.
const MemoryRequest *request_describe(MemoryRequest *room, BlockClock *block, uint32_t warp,
                                      const WarpAccess *access);

// atomics.c: adds a request in global memory, and returns how many turns it takes.
uint32_t atomics_add(Atomics **totals, const MachineCode *code, const WarpAccess *access);
// Frees `more`, which may be NULL.
void atomics_merge(Atomics **totals, Atomics *more);
// Which part of L2 serves the atomics on an address.
uint32_t atomics_slice(uint64_t address);
// Divides among the sites the time that the busiest address, or part of L2, or all of L2 needs.
void atomics_finish(Estimator *estimator);

// waits.c
Waits *waits_new(void);
// Whether waits_access has anything to do.
bool waits_concern(const MachineCode *code, uint32_t pc, uint32_t mask);
// As estimator_access. `turns` is from atomics_add, and the access is `earlier` cycles before the
// warp's clock.
uint64_t waits_access(BlockClock *block, uint32_t warp, const WarpAccess *access, uint64_t span,
                      uint32_t turns, double earlier);

// The longest queue for a lock.
typedef struct {
    double cycles;
    uint64_t span;
    uint32_t pc;
} LockQueue;

// Frees them.
LockQueue waits_finish(Estimator *estimator);

// reuse.c: call it once the sites' totals are scaled.
ScaledLaunch reuse_extrapolate(const Estimator *estimator, ArrayFinder arrays);

// costs.c: the cycles for which a request that L1 passes on holds the SM's port, and the SM's share
// of L2; and likewise the share of DRAM.
double port_cycles(const Estimator *estimator, RequestKind kind, double lines, double sectors);
double l2_cycles(const Estimator *estimator, RequestKind kind, double lines, double sectors);
double dram_cycles(const Estimator *estimator, const DramTraffic *traffic);

// sm_replay.c
typedef struct {
    double cycles;
    double busy[UNIT_COUNT];
    double memory_factor; // how much longer loads took than the clocks assume, queues aside
    SiteReplay *sites;    // by pc; the caller frees them
} SmReplay;

// `out` gets the schedule, unless it is NULL.
SmReplay sm_replay(const Estimator *estimator, const DramTraffic *traffic, LaunchEstimate *out);

// schedule.c: adds the part of a slice that comes after the row's last.
typedef struct {
    LaunchEstimate *out;         // NULL once it is full
    size_t last[LIMIT_SM_WARPS]; // for each row, an index in the schedule plus 1
} ScheduleWriter;

void schedule_add(ScheduleWriter *writer, ReelSlice slice, double start, double end);
// Nothing will be added that starts before `now`. If the schedule is full, it ends there.
void schedule_advance(ScheduleWriter *writer, double now);

#endif
