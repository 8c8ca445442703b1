// Gives a block's warps their turns, and stops it when the time is up.
#include "tracer/base/numbers.h"
#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/execute/commit.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/grading.h"

// The warp instructions between two looks at the time. Running out of fuel lets another warp run,
// so each block starts with the same amount, whatever ran before it.
enum { FUEL = 1 << 18 };
// Once the time is up a block runs this much more, so that a loop can be named.
enum { LAST_FUEL = 1 << 12 };
// A block yields after this many passes in which a warp spun. A pass that changed no memory counts
// as several.
enum { SPIN_PASSES = 64, IDLE_PASS_WEIGHT = 32 };

static void count_instructions(Block *block) {
    block->results.instructions += (uint64_t)(block->counted_fuel - block->fuel);
    block->counted_fuel = block->fuel;
}

static void set_fuel(Block *block, int64_t fuel) {
    block->fuel = block->counted_fuel = fuel;
}

void launch_poll(const LaunchState *launch, LaunchResults *results) {
    const EngineHost *host = launch->host;
    if (results->instructions - results->polled_at < FUEL || results->request != STOP_NO)
        return;
    results->polled_at = results->instructions;
    results->request = host->progress(host->context, launch->config, results->blocks_done);
}

static void refuel(Block *block) {
    count_instructions(block);
    set_fuel(block, FUEL);
    if (block->job)
        block->job->refuel(block->job);
    if (block->journal)
        return;
    LaunchResults *results = block->global->results;
    commit_block(block);
    launch_poll(block->launch, results);
    if (results->request == STOP_INTERRUPT) {
        block_stop(block, LAUNCH_INTERRUPTED, STICKY_NONE);
    } else if (results->request == STOP_TIMEOUT ||
               grading_is_over_limit(block->launch->host, results->instructions)) {
        hangs_note_timeout(block, results->request != STOP_TIMEOUT);
        block_stop(block, LAUNCH_HUNG, STICKY_TIMEOUT);
    }
}

// A launch of short blocks never runs out of fuel, so a block gets less when it may have to stop.
static void ration_fuel(Block *block) {
    LaunchResults *results = block->global->results;
    launch_poll(block->launch, results);
    uint64_t allowed =
        results->request == STOP_NO
            ? grading_instructions_left(block->launch->host, results->instructions, FUEL)
            : 0;
    if (allowed < (uint64_t)block->fuel)
        set_fuel(block, (int64_t)allowed);
    if (results->request != STOP_NO && results->instructions - results->polled_at < LAST_FUEL)
        set_fuel(block, LAST_FUEL);
}

// Runs each warp that is ready once. Returns whether one spun.
static bool run_pass(Block *block) {
    bool has_spun = false, has_run = false;
    EACH_WARP(warp, block) {
        if (warp->ready.count == 0)
            continue;
        has_run = true;
        has_spun |= warp_run(warp) == WARP_SPINS;
        if (block->fuel < 0 && !block_is_stopped(block))
            refuel(block);
        if (block_is_stopped(block))
            break;
    }
    if (!has_run)
        report_deadlock(block);
    return has_spun;
}

void block_fill_up(Block *block) {
    set_fuel(block, FUEL);
}

void block_run(Block *block) {
    if (!block->journal)
        ration_fuel(block);
    for (uint32_t spins = 0;
         block->live_threads && !block_is_stopped(block) && spins < SPIN_PASSES;) {
        uint64_t version = block->memory_version;
        if (run_pass(block))
            spins += version == block->memory_version ? IDLE_PASS_WEIGHT : 1;
    }
    count_instructions(block);
    checks_block_commit(block);
}
