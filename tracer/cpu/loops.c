// Loops that wait, and loops that never end.
//
// Lanes that read the same from a flag twice yield to the others. Besides, a long loop is looked at
// now and then, and by Brent's method found out if it comes back to a state it was in. Only the
// registers that can decide a branch count as state. If no memory was read on the way round, the
// loop is endless; otherwise it waits, and is stuck for as long as memory stays as it is.
#include "tracer/cpu/execute.h"
#include "tracer/cpu/findings.h"
#include "tracer/cpu/splits.h"

enum { TURNS_BETWEEN_LOOKS = 256, TURNS_PER_REGISTER = 16, TURNS_PER_YIELD = 16 };

static uint64_t hash_paths(uint64_t hash, const SplitList *splits) {
    return hash_bytes(hash_word(hash, splits->count), splits->items,
                      splits->count * sizeof(WarpSplit));
}

static uint64_t state_of(const Warp *warp, WarpSplit split) {
    const Plan *plan = warp->run->plan;
    uint64_t hash = hash_bytes(warp->live, &split, sizeof split);
    hash = hash_paths(hash_paths(hash_paths(hash, &warp->ready), &warp->syncing), &warp->waiting);
    hash = hash_bytes(hash, warp->reconvergence_points.items,
                      warp->reconvergence_points.count * sizeof(ReconvergencePoint));
    for (size_t i = 0; i < plan->control_registers.count; i++) {
        const Register *declared =
            &plan->program->registers.items[plan->control_registers.items[i]];
        const WarpRegister *value = &warp->registers[plan->control_registers.items[i]];
        hash = hash_bytes(hash, value,
                          declared->type == TYPE_PRED  ? sizeof value->mask
                          : register_is_wide(declared) ? sizeof value->wide
                                                       : sizeof value->narrow);
    }
    EACH_LANE(lane, warp->stacks ? warp->live : 0) {
        hash = hash_word(hash, call_signature(warp, lane));
    }
    return hash;
}

static uint32_t ready_lanes(const Warp *warp) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->ready.count; i++)
        lanes |= warp->ready.items[i].mask;
    return lanes;
}

static bool has_lanes_at_joins(const Warp *warp) {
    for (size_t i = 0; i < warp->reconvergence_points.count; i++)
        if (warp->reconvergence_points.items[i].arrived)
            return true;
    return false;
}

static void take_snapshot(Warp *warp, uint64_t state) {
    LoopMonitor *watch = &warp->watch;
    watch->state = state;
    watch->memory_version = warp->run->memory_version;
    watch->barriers = warp->block->barriers_passed;
    watch->earlier_widest = watch->widest;
    watch->widest = (Loop){0};
    watch->looks = watch->turned = 0;
    watch->read_memory = watch->is_stuck = watch->is_stuck_alone = false;
}

static void look(Warp *warp, WarpSplit split) {
    LoopMonitor *watch = &warp->watch;
    LaunchState *run = warp->run;
    uint64_t interval = TURNS_PER_REGISTER * run->plan->control_registers.count;
    watch->next_look =
        watch->turns + (interval > TURNS_BETWEEN_LOOKS ? interval : TURNS_BETWEEN_LOOKS);
    uint64_t state = state_of(warp, split);
    if (watch->patience == 0 || state != watch->state) {
        if (++watch->looks < watch->patience)
            return;
        watch->patience = 2 * watch->patience + 1;
        watch->is_spinning = false;
        take_snapshot(warp, state);
    } else if (!watch->read_memory) {
        finding_hang(warp, lanes_first(split.mask), HANG_ENDLESS);
    } else if (watch->memory_version == run->memory_version &&
               !(ready_lanes(warp) & ~watch->turned) && !has_lanes_at_joins(warp)) {
        watch->is_spinning = watch->is_stuck = true;
        watch->is_stuck_alone = watch->barriers == warp->block->barriers_passed;
    } else {
        watch->is_spinning = true;
        watch->patience = 1;
        take_snapshot(warp, state);
    }
}

// The warp's other lanes go first, then those that wait at a join, and only then other warps.
static WarpOutcome yield(Warp *warp, WarpSplit split) {
    LoopMonitor *watch = &warp->watch;
    if (watch->spun_version != warp->run->memory_version)
        watch->spun = 0;
    watch->spun_version = warp->run->memory_version;
    watch->spun |= split.mask;
    bool has_other = ready_lanes(warp) & ~watch->spun || splits_release(warp);
    splits_postpone(warp, split);
    return has_other ? WARP_SWITCHES : WARP_SPINS;
}

WarpOutcome loops_turn(Warp *warp, WarpSplit split, uint32_t pc) {
    LoopMonitor *watch = &warp->watch;
    bool yields = warp->repeated_poll || watch->is_spinning;
    warp->repeated_poll = false;
    if (pc - split.pc >= watch->widest.span)
        watch->widest = (Loop){pc, pc - split.pc + 1};
    watch->turned |= split.mask;
    watch->turns += yields ? TURNS_PER_YIELD : 1;
    if (watch->turns >= watch->next_look)
        look(warp, split);
    if (warp->run->stopped || (warp->run->fuel < 0 && !yields)) {
        splits_postpone(warp, split);
        return WARP_PAUSES;
    }
    WarpOutcome outcome = yields ? yield(warp, split) : WARP_GOES_ON;
    return outcome == WARP_SWITCHES && warp->run->fuel < 0 ? WARP_PAUSES : outcome;
}

// A warp that passes barriers on its way round may be waiting for one that makes progress.
bool loops_hold_block(const Block *block) {
    bool all_stuck = true, ready_stuck_alone = true;
    for (const Warp *warp = block->warps; warp < block->warps + block->run->warp_count; warp++) {
        const LoopMonitor *watch = &warp->watch;
        bool is_stuck = watch->is_stuck && watch->memory_version == block->run->memory_version;
        all_stuck &= is_stuck || !warp->live;
        ready_stuck_alone &= (is_stuck && watch->is_stuck_alone) || warp->ready.count == 0;
    }
    return all_stuck || ready_stuck_alone;
}
