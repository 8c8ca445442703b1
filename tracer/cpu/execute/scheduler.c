#include "tracer/cpu/execute/scheduler.h"

#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/grading.h"
#include "tracer/cpu/execute/team.h"

#include <assert.h>
#include <stdlib.h>

// After a team has given up, one thread runs this many warp instructions, and twice as many the
// next time.
enum { FIRST_PAUSE = 1 << 20 };
// Blocks that fill the device and spin, but cannot be shown to be stuck, get company after this
// many rounds.
enum { ROUNDS_WHEN_FULL = 2048 };

typedef struct {
    LaunchState *launch;
    GlobalState *global;
    LaunchResults *results;
    LIST(Block *) resident;
    LIST(Block *) spare;
    uint64_t started;
    size_t most_resident; // as on the device at first, and then as on a large GPU
    uint32_t full_rounds; // since a block ended, those after which there was no room for another
    bool
        has_overflowed; // the blocks that the device holds were all stuck, and none has ended since
    Looper waiter;      // in one of those
    uint64_t memory_version; // of the resident blocks together
    Team *team;              // or NULL
    uint64_t pause, paused_until;
} Scheduler;

static void run_block(Scheduler *scheduler, Block *block) {
    block->memory_version = scheduler->memory_version;
    block_run(block);
    scheduler->memory_version = block->memory_version;
    commit_block(block);
}

static void start_blocks(Scheduler *scheduler, size_t count) {
    for (; count > 0 && scheduler->started < scheduler->launch->block_count &&
           scheduler->resident.count < scheduler->most_resident;
         count--) {
        Block *block = scheduler->spare.count ? scheduler->spare.items[--scheduler->spare.count]
                                              : block_new(scheduler->launch, scheduler->global);
        block_start(block, launch_block_at(scheduler->launch, scheduler->started++), NULL);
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
        scheduler->results->blocks_done++;
    }
    scheduler->resident.count = kept;
    return kept < count;
}

static bool are_all_stuck(const Scheduler *scheduler) {
    assert(scheduler->resident.count > 0);
    for (size_t i = 0; i < scheduler->resident.count; i++)
        if (!hangs_block_is_stuck(scheduler->resident.items[i], scheduler->memory_version))
            return false;
    return true;
}

static size_t large_gpu_blocks(const LaunchState *launch) {
    return model_max_resident_blocks(launch->host->model, launch->thread_count);
}

// No block has ended, and no more can start. If the device is full, room is made for more. Whether
// they were what the others waited for is known only once a block ends.
static void look_for_hang(Scheduler *scheduler) {
    bool is_stuck = are_all_stuck(scheduler),
         has_more = scheduler->started < scheduler->launch->block_count;
    Block *oldest = scheduler->resident.items[0];
    BlockSample *sample = scheduler->launch->config->sample;
    if (!has_more && sample && !sample->is_given_up) {
        sample->is_given_up = is_stuck || ++scheduler->full_rounds == ROUNDS_WHEN_FULL;
        if (sample->is_given_up) {
            scheduler->launch->block_count = sample->grid_blocks;
            scheduler->full_rounds = 0;
        }
    } else if (has_more && scheduler->most_resident < large_gpu_blocks(scheduler->launch)) {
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

// As run_round, for a team. It leaves at most one block resident, which has had its round.
static bool run_team(Scheduler *scheduler) {
    const LaunchResults *results = scheduler->results;
    Block *unfinished = team_run(scheduler->team);
    scheduler->started = results->blocks_done + (unfinished != NULL);
    scheduler->pause *= 2;
    scheduler->paused_until = results->instructions + scheduler->pause;
    if (!unfinished)
        return true;
    scheduler->memory_version = unfinished->memory_version;
    *LIST_ADD(scheduler->resident) = unfinished;
    return false;
}

// Returns whether any block ended.
static bool advance(Scheduler *scheduler) {
    if (scheduler->resident.count > 0)
        return run_round(scheduler);
    if (scheduler->team && scheduler->results->instructions >= scheduler->paused_until &&
        !scheduler->global->must_keep_order)
        return run_team(scheduler);
    start_blocks(scheduler, 1);
    return run_round(scheduler);
}

void scheduler_run(LaunchState *launch, GlobalState *global, LaunchResults *results) {
    Scheduler scheduler = {launch,
                           global,
                           results,
                           .started = results->blocks_done,
                           .team = team_new(launch, global),
                           .pause = FIRST_PAUSE / 2};
    scheduler.most_resident =
        launch->host->checks
            ? model_resident_blocks(launch->host->model, launch->thread_count, launch->shared_bytes)
            : large_gpu_blocks(launch);
    assert(!global->results && scheduler.most_resident > 0);
    global->results = results;
    global->must_keep_order &= results->blocks_done > 0;
    if (grading_is_over_limit(launch->host, 0))
        launch_stop(&results->stop, LAUNCH_HUNG, STICKY_TIMEOUT);
    while (!results->stop.stopped && results->blocks_done < launch->block_count) {
        if (advance(&scheduler) || results->stop.stopped)
            continue;
        uint64_t started = scheduler.started;
        start_blocks(&scheduler, scheduler.resident.count);
        if (scheduler.started == started)
            look_for_hang(&scheduler);
    }
    team_free(scheduler.team);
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
