// The order in which blocks and warps run, which is the same in every run.
//
// Blocks run one after another, and a block's warps take turns from barrier to barrier. Only when
// every started block spins do more start, up to as many as a large GPU would hold at once.
#include "tracer/cpu/audit.h"
#include "tracer/cpu/execute.h"
#include "tracer/cpu/findings.h"

#include <stdlib.h>

enum { FUEL = 1 << 18 };
// A block yields after this many passes in which a warp spun. Those that changed no memory count
// more.
enum { SPIN_PATIENCE = 64, IDLE_PASS_WEIGHT = 32 };

typedef struct {
    LaunchState *run;
    LIST(Block *) resident;
    LIST(Block *) spare;
    uint64_t started, finished, total;
    size_t most_resident;
} Schedule;

static const Warp *longest_looper(const Block *block) {
    const Warp *chosen = NULL;
    for (const Warp *warp = block->warps; warp < block->warps + block->run->warp_count; warp++)
        if (warp->live && (!chosen || warp->watch.turns > chosen->watch.turns))
            chosen = warp;
    return chosen;
}

static void report_loop(const Warp *warp, Hang why) {
    uint32_t lanes = warp->ready.count ? warp->ready.items[0].mask : warp->live;
    finding_hang(warp, lanes_first(lanes), why);
}

// A run that is only too large for its time has no loop to blame: others as long have ended.
static void time_out(const Schedule *schedule, const Block *block) {
    const Warp *warp = longest_looper(block);
    uint64_t usual = schedule->run->plan->most_turns;
    if (warp && warp->watch.turns > 2 * usual + (schedule->finished ? LONG_LOOP_TURNS : 0))
        report_loop(warp, HANG_TIMED_OUT);
    run_stop(schedule->run, LAUNCH_HUNG, STICKY_TIMEOUT);
}

static void refuel(const Schedule *schedule, const Block *block) {
    LaunchState *run = schedule->run;
    const EngineHost *host = &run->cpu->host;
    run->instructions += (uint64_t)(FUEL - run->fuel);
    run->fuel = FUEL;
    StopRequest request = host->progress(host->context, run->launch, schedule->finished);
    if (request == STOP_INTERRUPT)
        run_stop(run, LAUNCH_INTERRUPTED, STICKY_NONE);
    else if (request == STOP_TIMEOUT || audit_is_spent(run))
        time_out(schedule, block);
}

// Gives each warp a turn, and tells whether one spun.
static bool run_pass(const Schedule *schedule, Block *block) {
    LaunchState *run = schedule->run;
    bool has_spun = false, has_run = false;
    for (Warp *warp = block->warps; warp < block->warps + run->warp_count && !run->stopped;
         warp++) {
        if (warp->ready.count == 0)
            continue;
        has_run = true;
        has_spun |= warp_run(warp) == WARP_SPINS;
        if (run->fuel < 0 && !run->stopped)
            refuel(schedule, block);
    }
    if (!has_run)
        finding_deadlock(block);
    return has_spun;
}

static void run_block(const Schedule *schedule, Block *block) {
    const LaunchState *run = schedule->run;
    for (uint32_t spins = 0; block->live_threads && !run->stopped && spins < SPIN_PATIENCE;) {
        uint64_t version = run->memory_version;
        if (run_pass(schedule, block))
            spins += version == run->memory_version ? IDLE_PASS_WEIGHT : 1;
    }
}

// A GPU promises no order of blocks. Under the grader, the middle two of every four change places,
// so that an answer which leans on the order, such as a list appended to by atomics, is wrong.
static uint64_t next_block(Schedule *schedule) {
    uint64_t turn = schedule->started++;
    bool is_middle = turn % 4 == 1 || turn % 4 == 2;
    uint64_t other = turn ^ 3;
    return schedule->run->cpu->host.audit && is_middle && other < schedule->total ? other : turn;
}

// The race check takes what a lower block left in shared memory as past, so reuse only such a one.
static Block *room_for(Schedule *schedule, uint64_t index) {
    for (size_t i = schedule->spare.count; i-- > 0;) {
        Block *block = schedule->spare.items[i];
        if (block->index < index) {
            schedule->spare.items[i] = schedule->spare.items[--schedule->spare.count];
            return block;
        }
    }
    return block_new(schedule->run);
}

static void start_blocks(Schedule *schedule, size_t count) {
    for (; count > 0 && schedule->started < schedule->total &&
           schedule->resident.count < schedule->most_resident;
         count--) {
        uint64_t index = next_block(schedule);
        Block *block = room_for(schedule, index);
        block_start(block, index);
        *LIST_ADD(schedule->resident) = block;
    }
}

// Runs each started block until it ends or yields, and tells whether any ended.
static bool run_round(Schedule *schedule) {
    size_t kept = 0, count = schedule->resident.count;
    for (size_t i = 0; i < count; i++) {
        Block *block = schedule->resident.items[i];
        run_block(schedule, block);
        if (block->live_threads) {
            schedule->resident.items[kept++] = block;
            continue;
        }
        trace_block_end(block->trace);
        *LIST_ADD(schedule->spare) = block;
        schedule->finished++;
    }
    schedule->resident.count = kept;
    return kept < count;
}

static void look_for_hang(const Schedule *schedule) {
    for (size_t i = 0; i < schedule->resident.count; i++)
        if (!loops_hold_block(schedule->resident.items[i]))
            return;
    report_loop(longest_looper(schedule->resident.items[0]),
                schedule->started < schedule->total ? HANG_CROWDED : HANG_WAITING);
}

static size_t most_resident(const LaunchState *run) {
    size_t blocks = LIMIT_THREADS_PER_MULTIPROCESSOR / (run->warp_count * WARP_SIZE);
    return LIMIT_WAITING_MULTIPROCESSORS *
           (blocks < LIMIT_BLOCKS_PER_MULTIPROCESSOR ? blocks : LIMIT_BLOCKS_PER_MULTIPROCESSOR);
}

void scheduler_run(LaunchState *run) {
    Schedule schedule = {run, .total = dim3_volume(run->launch->grid),
                         .most_resident = most_resident(run)};
    run->fuel = FUEL;
    if (audit_is_spent(run))
        run_stop(run, LAUNCH_HUNG, STICKY_TIMEOUT);
    while (!run->stopped && schedule.finished < schedule.total) {
        start_blocks(&schedule, schedule.resident.count == 0);
        if (run_round(&schedule) || run->stopped)
            continue;
        uint64_t started = schedule.started;
        start_blocks(&schedule, schedule.resident.count);
        if (schedule.started == started)
            look_for_hang(&schedule);
    }
    run->instructions += (uint64_t)(FUEL - run->fuel);
    for (size_t i = 0; i < schedule.resident.count; i++) {
        trace_block_end(schedule.resident.items[i]->trace);
        block_free(schedule.resident.items[i]);
    }
    for (size_t i = 0; i < schedule.spare.count; i++)
        block_free(schedule.spare.items[i]);
    free((void *)schedule.resident.items);
    free((void *)schedule.spare.items);
}
