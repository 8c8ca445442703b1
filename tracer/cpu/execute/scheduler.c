#include "tracer/cpu/execute/scheduler.h"

#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/grading.h"

#include <assert.h>
#include <stdlib.h>

// The warp instructions between two looks at the time.
enum { FUEL = 1 << 18 };
// A block yields after this many passes in which a warp spun. A pass that changed no memory counts
// as several.
enum { SPIN_PASSES = 64, IDLE_PASS_WEIGHT = 32 };

typedef struct {
    const LaunchState *launch;
    GlobalState *global;
    LaunchResults *results;
    LIST(Block *) resident;
    LIST(Block *) spare;
    uint64_t started, finished, total;
    size_t most_resident;
    int64_t fuel; // lent to the block that is running
} Scheduler;

static void refuel(const Scheduler *scheduler, Block *block) {
    const EngineHost *host = scheduler->launch->host;
    commit_block(block);
    scheduler->results->instructions += (uint64_t)(FUEL - block->fuel);
    block->fuel = FUEL;
    StopRequest request =
        host->progress(host->context, scheduler->launch->config, scheduler->finished);
    if (request == STOP_INTERRUPT) {
        block_stop(block, LAUNCH_INTERRUPTED, STICKY_NONE);
    } else if (request == STOP_TIMEOUT ||
               grading_is_over_limit(host, scheduler->results->instructions)) {
        hangs_report_timeout(block, scheduler->finished > 0);
        block_stop(block, LAUNCH_HUNG, STICKY_TIMEOUT);
    }
}

// Runs each warp that is ready once. Returns whether one spun.
static bool run_pass(const Scheduler *scheduler, Block *block) {
    bool has_spun = false, has_run = false;
    EACH_WARP(warp, block) {
        if (warp->ready.count == 0)
            continue;
        has_run = true;
        has_spun |= warp_run(warp) == WARP_SPINS;
        if (block->fuel < 0 && !block_is_stopped(block))
            refuel(scheduler, block);
        if (block_is_stopped(block))
            break;
    }
    if (!has_run)
        report_deadlock(block);
    return has_spun;
}

// Until it ends, yields, or stops the launch.
static void run_block(Scheduler *scheduler, Block *block) {
    block->fuel = scheduler->fuel;
    for (uint32_t spins = 0;
         block->live_threads && !block_is_stopped(block) && spins < SPIN_PASSES;) {
        uint64_t version = block->global->memory_version;
        if (run_pass(scheduler, block))
            spins += version == block->global->memory_version ? IDLE_PASS_WEIGHT : 1;
    }
    scheduler->fuel = block->fuel;
    commit_block(block);
}

// A GPU promises no order of blocks. Under the grader, the middle two of every four change places,
// so that an answer which relies on the order, such as a list appended to by atomics, is wrong.
static uint64_t next_block(Scheduler *scheduler) {
    uint64_t position = scheduler->started++;
    bool is_middle = position % 4 == 1 || position % 4 == 2;
    uint64_t other = position ^ 3;
    return scheduler->launch->host->hooks && is_middle && other < scheduler->total ? other
                                                                                   : position;
}

// Reuses a Block only from a lower index: the race check treats the accesses that are left in its
// shared memory as ordered before the new block's.
static Block *block_for(Scheduler *scheduler, uint64_t index) {
    for (size_t i = scheduler->spare.count; i-- > 0;) {
        Block *block = scheduler->spare.items[i];
        if (block->index < index) {
            scheduler->spare.items[i] = scheduler->spare.items[--scheduler->spare.count];
            return block;
        }
    }
    return block_new(scheduler->launch, scheduler->global);
}

static void start_blocks(Scheduler *scheduler, size_t count) {
    for (; count > 0 && scheduler->started < scheduler->total &&
           scheduler->resident.count < scheduler->most_resident;
         count--) {
        uint64_t index = next_block(scheduler);
        Block *block = block_for(scheduler, index);
        block_start(block, index, trace_block_begin(scheduler->results->trace, index));
        *LIST_ADD(scheduler->resident) = block;
    }
}

// Runs each resident block once. Returns whether any ended.
static bool run_round(Scheduler *scheduler) {
    size_t kept = 0, count = scheduler->resident.count;
    for (size_t i = 0; i < count; i++) {
        Block *block = scheduler->resident.items[i];
        if (!scheduler->results->stop.stopped)
            run_block(scheduler, block);
        if (block->live_threads) {
            scheduler->resident.items[kept++] = block;
            continue;
        }
        trace_block_end(block->trace);
        *LIST_ADD(scheduler->spare) = block;
        scheduler->finished++;
    }
    scheduler->resident.count = kept;
    return kept < count;
}

static void look_for_hang(const Scheduler *scheduler) {
    assert(scheduler->resident.count > 0);
    for (size_t i = 0; i < scheduler->resident.count; i++)
        if (!hangs_block_is_stuck(scheduler->resident.items[i]))
            return;
    Block *oldest = scheduler->resident.items[0];
    hangs_report_stuck(oldest,
                       scheduler->started < scheduler->total ? HANG_NOT_RESIDENT : HANG_WAITING);
    commit_block(oldest);
}

void scheduler_run(const LaunchState *launch, GlobalState *global, LaunchResults *results) {
    Scheduler scheduler = {launch,
                           global,
                           results,
                           .total = dim3_volume(launch->config->grid),
                           .most_resident =
                               model_max_resident_blocks(launch->host->model, launch->thread_count),
                           .fuel = FUEL};
    assert(!global->results && scheduler.most_resident > 0);
    global->results = results;
    if (grading_is_over_limit(launch->host, 0))
        launch_stop(&results->stop, LAUNCH_HUNG, STICKY_TIMEOUT);
    while (!results->stop.stopped && scheduler.finished < scheduler.total) {
        start_blocks(&scheduler, scheduler.resident.count == 0);
        if (run_round(&scheduler) || results->stop.stopped)
            continue;
        uint64_t started = scheduler.started;
        start_blocks(&scheduler, scheduler.resident.count);
        if (scheduler.started == started)
            look_for_hang(&scheduler);
    }
    results->instructions += (uint64_t)(FUEL - scheduler.fuel);
    for (size_t i = 0; i < scheduler.resident.count; i++) {
        trace_block_end(scheduler.resident.items[i]->trace);
        block_free(scheduler.resident.items[i]);
    }
    for (size_t i = 0; i < scheduler.spare.count; i++)
        block_free(scheduler.spare.items[i]);
    free((void *)scheduler.resident.items);
    free((void *)scheduler.spare.items);
    global->results = NULL;
}
