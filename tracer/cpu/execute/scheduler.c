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
// Blocks that fill the device and spin, but cannot be shown to be stuck, get company after this
// many rounds.
enum { ROUNDS_WHEN_FULL = 2048 };

typedef struct {
    const LaunchState *launch;
    GlobalState *global;
    LaunchResults *results;
    LIST(Block *) resident;
    LIST(Block *) spare;
    uint64_t started, finished, total;
    size_t most_resident; // as on the device at first, and then as on a large GPU
    uint32_t full_rounds; // since a block ended, those after which there was no room for another
    bool
        has_overflowed; // the blocks that the device holds were all stuck, and none has ended since
    Looper waiter;      // in one of those
    int64_t fuel;       // lent to the block that is running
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
        hangs_note_timeout(block, request != STOP_TIMEOUT);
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
        if (scheduler->has_overflowed) {
            report_residency_deadlock(block, scheduler->waiter, false);
            commit_block(block);
        }
        scheduler->has_overflowed = false;
        scheduler->full_rounds = 0;
        trace_block_end(block->trace);
        *LIST_ADD(scheduler->spare) = block;
        scheduler->finished++;
    }
    scheduler->resident.count = kept;
    return kept < count;
}

static bool are_all_stuck(const Scheduler *scheduler) {
    assert(scheduler->resident.count > 0);
    for (size_t i = 0; i < scheduler->resident.count; i++)
        if (!hangs_block_is_stuck(scheduler->resident.items[i]))
            return false;
    return true;
}

static size_t large_gpu_blocks(const LaunchState *launch) {
    return model_max_resident_blocks(launch->host->model, launch->thread_count);
}

// No block has ended, and no more can start. If the device is full, room is made for more. Whether
// they were what the others waited for is known only once a block ends.
static void look_for_hang(Scheduler *scheduler) {
    bool is_stuck = are_all_stuck(scheduler), has_more = scheduler->started < scheduler->total;
    Block *oldest = scheduler->resident.items[0];
    if (has_more && scheduler->most_resident < large_gpu_blocks(scheduler->launch)) {
        if (is_stuck || ++scheduler->full_rounds == ROUNDS_WHEN_FULL)
            scheduler->most_resident = large_gpu_blocks(scheduler->launch);
        scheduler->has_overflowed = is_stuck;
        scheduler->waiter = hangs_stuck_thread(oldest);
    } else if (is_stuck) {
        if (has_more)
            report_residency_deadlock(oldest, hangs_stuck_thread(oldest), true);
        else
            report_hang(oldest, hangs_stuck_thread(oldest), HANG_WAITING);
        commit_block(oldest);
    }
}

void scheduler_run(const LaunchState *launch, GlobalState *global, LaunchResults *results) {
    Scheduler scheduler = {launch, global, results, .total = dim3_volume(launch->config->grid),
                           .fuel = FUEL};
    scheduler.most_resident =
        launch->host->checks
            ? model_resident_blocks(launch->host->model, launch->thread_count, launch->shared_bytes)
            : large_gpu_blocks(launch);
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
