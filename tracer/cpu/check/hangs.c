// The state of a warp in a long loop is sampled now and then, and Brent's cycle detection finds a
// state that recurs. Only the registers that can affect a branch count as state. If the cycle read
// no memory, the loop is endless. Otherwise it spins, and is stuck as long as memory is unchanged.
// A loop with a counter has no state that recurs; loop_bounds.h judges those.
#include "tracer/cpu/check/hangs.h"

#include "tracer/base/numbers.h"
#include "tracer/cpu/check/loop_bounds.h"

#include <assert.h>

// A loop is not sampled before this many iterations.
enum { LONG_LOOP_ITERATIONS = 4096 };
// Sampling hashes registers, so a kernel with many is sampled less often.
enum { MIN_SAMPLE_INTERVAL = 256, SAMPLE_INTERVAL_PER_REGISTER = 16 };

static uint64_t hash_split(uint64_t hash, WarpSplit split) {
    return hash_word(hash_word(hash, (uint64_t)split.pc << 32 | split.mask), split.depth);
}

static uint64_t hash_splits(uint64_t hash, const SplitList *splits) {
    for (uint32_t i = 0; i < splits->count; i++)
        hash = hash_split(hash, splits->items[i]);
    return hash_word(hash, splits->count);
}

static uint64_t hash_state(const Warp *warp, WarpSplit split) {
    const Plan *plan = warp->launch->plan;
    uint64_t hash = hash_split(warp->live, split);
    hash =
        hash_splits(hash_splits(hash_splits(hash, &warp->ready), &warp->syncing), &warp->waiting);
    hash = hash_bytes(hash, warp->reconvergence_points.items,
                      warp->reconvergence_points.count * sizeof(ReconvergencePoint));
    for (size_t i = 0; i < plan->dataflow.control_registers.count; i++) {
        uint32_t reg = plan->dataflow.control_registers.items[i];
        const Register *declared = &plan->program->registers.items[reg];
        const WarpRegister *value = &warp->registers[reg];
        hash = hash_bytes(hash, value,
                          declared->type == TYPE_PRED  ? sizeof value->mask
                          : register_is_wide(declared) ? sizeof value->wide
                                                       : sizeof value->narrow);
    }
    EACH_LANE(lane, warp->stacks ? warp->live : 0) {
        hash = hash_word(hash, call_stack_hash(warp, lane));
    }
    return hash;
}

static bool has_lanes_reconverging(const Warp *warp) {
    for (size_t i = 0; i < warp->reconvergence_points.count; i++)
        if (warp->reconvergence_points.items[i].arrived)
            return true;
    return false;
}

static void take_snapshot(Warp *warp, uint64_t state) {
    LoopMonitor *monitor = loop_monitor(warp);
    monitor->state = state;
    monitor->memory_version = warp->block->memory_version;
    monitor->barriers_passed = warp->block->barriers_passed;
    monitor->earlier_widest = monitor->widest;
    monitor->widest = (Loop){0};
    monitor->samples = monitor->looping_lanes = 0;
    monitor->has_input = monitor->is_stuck = monitor->is_stuck_alone = false;
}

static Looper looper_in(const Warp *warp, uint32_t lanes, Loop loop) {
    return (Looper){thread_site(warp, loop.pc, lanes_first(lanes)), loop};
}

static Loop recent_loop(const LoopMonitor *monitor) {
    return monitor->widest.length ? monitor->widest : monitor->earlier_widest;
}

// Judges the loop that the split has just gone round, or else the widest one around it. Only a loop
// that was seen at the last check too is judged, so that its registers are up to date.
static void check_bounds(Warp *warp, WarpSplit split, uint32_t pc) {
    LoopMonitor *monitor = loop_monitor(warp);
    const Loop loops[] = {{pc, pc - split.pc + 1}, monitor->earlier_widest};
    for (size_t i = 0; i < COUNT_OF(loops) && !block_is_stopped(warp->block); i++) {
        Loop loop = loops[i];
        bool is_current = monitor->checked_pcs[i] == loop.pc && loop.pc - pc < loop.length;
        HangReason reason = HANG_ENDLESS;
        uint32_t lanes = is_current ? loop_trapped_lanes(warp, loop, split.mask, &reason) : 0;
        monitor->checked_pcs[i] = loop.pc;
        if (lanes)
            report_hang(warp->block, looper_in(warp, lanes, loop), reason);
    }
}

void hangs_sample(Warp *warp, WarpSplit split, uint32_t pc) {
    LoopMonitor *monitor = loop_monitor(warp);
    uint64_t registers = warp->launch->plan->dataflow.control_registers.count;
    monitor->next_sample =
        monitor->iterations + larger(SAMPLE_INTERVAL_PER_REGISTER * registers, MIN_SAMPLE_INTERVAL);
    uint64_t state = hash_state(warp, split);
    if (monitor->window == 0 || state != monitor->state) {
        if (++monitor->samples < monitor->window)
            return;
        monitor->window = 2 * monitor->window + 1;
        monitor->is_spinning = false;
        take_snapshot(warp, state);
        check_bounds(warp, split, pc);
    } else if (!monitor->has_input) {
        report_hang(warp->block, looper_in(warp, split.mask, recent_loop(monitor)), HANG_ENDLESS);
    } else if (monitor->memory_version == warp->block->memory_version &&
               !(splits_lanes(&warp->ready) & ~monitor->looping_lanes) &&
               !has_lanes_reconverging(warp)) {
        monitor->is_spinning = monitor->is_stuck = true;
        monitor->is_stuck_alone = monitor->barriers_passed == warp->block->barriers_passed;
    } else {
        monitor->is_spinning = warp->block->has_spun = true;
        monitor->window = 1;
        take_snapshot(warp, state);
    }
}

// A warp whose loop has a barrier may be waiting there for another warp that makes progress.
bool hangs_block_is_stuck(const Block *block, uint64_t memory_version) {
    bool all_stuck = true, ready_stuck_alone = true;
    EACH_WARP(warp, block) {
        const LoopMonitor *monitor = loop_monitor(warp);
        bool is_stuck = monitor->is_stuck && monitor->memory_version == memory_version;
        all_stuck &= is_stuck || !warp->live;
        ready_stuck_alone &= (is_stuck && monitor->is_stuck_alone) || warp->ready.count == 0;
    }
    return all_stuck || ready_stuck_alone;
}

// The live warp with the most iterations, or NULL.
static const Warp *longest_looper(const Block *block) {
    const Warp *chosen = NULL;
    EACH_WARP(warp, block) {
        if (warp->live &&
            (!chosen || loop_monitor(warp)->iterations > loop_monitor(chosen)->iterations))
            chosen = warp;
    }
    return chosen;
}

static uint32_t next_lanes(const Warp *warp) {
    return warp->ready.count ? warp->ready.items[0].mask : warp->live;
}

Looper hangs_stuck_thread(const Block *block) {
    const Warp *warp = longest_looper(block);
    assert(warp);
    return looper_in(warp, next_lanes(warp), recent_loop(loop_monitor(warp)));
}

void hangs_note_timeout(Block *block, bool is_over_limit) {
    const Warp *warp = longest_looper(block);
    if (!warp || loop_monitor(warp)->iterations == 0)
        return;
    const LoopMonitor *monitor = loop_monitor(warp);
    bool is_recent = monitor->widest.length >= monitor->earlier_widest.length;
    Looper looper =
        looper_in(warp, next_lanes(warp), is_recent ? monitor->widest : monitor->earlier_widest);
    note_timeout(block, looper, is_over_limit);
}

static void begin_block(Block *block) {
    EACH_WARP(warp, block) {
        *loop_monitor(warp) = (LoopMonitor){.next_sample = LONG_LOOP_ITERATIONS};
    }
}

const Checker HANGS_CHECKER = {.warp_state_size = sizeof(LoopMonitor), .block_begin = begin_block};
