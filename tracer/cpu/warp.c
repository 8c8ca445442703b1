// The interpreter's loop: takes a warp's next path through straight runs and branches.
#include "tracer/cpu/execute.h"
#include "tracer/cpu/findings.h"
#include "tracer/cpu/ordering.h"
#include "tracer/cpu/splits.h"
#include "tracer/cpu/undefined.h"

#include <string.h>

static uint32_t guard_holds(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *instruction = &warp->run->code[pc];
    uint32_t taken_mask = warp->registers[instruction->guard].mask;
    taken_mask = mask & (instruction->guard_negated ? ~taken_mask : taken_mask);
    undefined_use(warp, pc, instruction->guard, mask, USE_BRANCH);
    trace_guard(warp->block->trace, warp->index, pc, mask, taken_mask);
    return taken_mask;
}

static void read_parameter(Warp *warp, const Instruction *load, uint32_t mask) {
    const LaunchState *run = warp->run;
    uint64_t offset = run->program->registers.items[load->sources[0]].value + load->offset;
    for (uint32_t i = 0, size = type_size(load->type); i < load->vector; i++) {
        uint64_t bits = 0;
        memcpy(&bits, run->launch->parameters + offset + i * size, size);
        register_fill(warp, load->destinations[i], mask, type_extend(load->type, bits));
    }
}

// An instruction that is no arithmetic and leaves the path as it is.
static bool act(Warp *warp, uint32_t pc, uint32_t mask) {
    LaunchState *run = warp->run;
    const Instruction *instruction = &run->code[pc];
    switch (instruction->opcode) {
    case OP_TEX:
        return access_texture(warp, pc, mask);
    case OP_MEMBAR:
        ordering_fence(warp, mask, instruction->flags & FLAG_BLOCK_SCOPE);
        trace_mark(warp->block->trace, warp->index, pc, mask, 0);
        return true;
    case OP_PHASE:
        trace_mark(warp->block->trace, warp->index, pc, mask, 0);
        return true;
    case OP_ACTIVEMASK:
        register_fill(warp, instruction->destinations[0], mask, mask);
        return true;
    case OP_CLOCK: // large strides, so that a loop which waits for the clock is soon over
        register_fill(warp, instruction->destinations[0], mask, run->cpu->time += 1000);
        run->is_unrepeatable = true;
        return true;
    case OP_PREFETCH:
    case OP_NANOSLEEP:
        return true;
    default:
        if (!(run->plan->prepared[pc].facts & FACT_READS_PARAMETER))
            return access_memory(warp, pc, mask);
        read_parameter(warp, instruction, mask);
        return true;
    }
}

// Runs instructions `pc` to `end` - 1, none of which is a control instruction.
static bool run_straight(Warp *warp, uint32_t pc, uint32_t end, uint32_t mask) {
    const Instruction *instruction = &warp->run->code[pc];
    const PlannedInstruction *prepared = &warp->run->plan->prepared[pc];
    WarpRegister *registers = warp->registers;
    for (; pc < end; pc++, instruction++, prepared++) {
        uint32_t active = instruction->guard == PTX_NONE ? mask : guard_holds(warp, pc, mask);
        const uint32_t *sources = instruction->sources;
        if (!active)
            continue;
        if (prepared->simd_function && !(prepared->facts & FACT_TAINTED) &&
            instruction->opcode != OP_SELP)
            prepared->simd_function(&registers[instruction->destinations[0]],
                                    &registers[sources[0]], &registers[sources[1]],
                                    &registers[sources[2]], active);
        else if (instruction->opcode <= OP_LAST_SCALAR)
            compute(warp, pc, active);
        else if (!act(warp, pc, active))
            return false;
    }
    return true;
}

static void end_lanes(Warp *warp, WarpSplit split) {
    trace_mark(warp->block->trace, warp->index, split.pc, split.mask, 0);
    warp->live &= ~split.mask;
    warp->block->live_threads -= lanes_count(split.mask);
    Plan *plan = warp->run->plan;
    plan->most_turns = warp->watch.turns > plan->most_turns ? warp->watch.turns : plan->most_turns;
    splits_exit(warp, split.mask);
    if (warp->block->open_barriers)
        barrier_review(warp->block);
}

// A control instruction other than a branch. Whatever goes on afterwards is made ready.
static void control(Warp *warp, WarpSplit split) {
    const Instruction *instruction = &warp->run->code[split.pc];
    if (instruction->guard != PTX_NONE) {
        uint32_t taken_mask = guard_holds(warp, split.pc, split.mask);
        if (taken_mask && taken_mask != split.mask && instruction->opcode <= OP_CALL)
            splits_diverge(warp, split, split.pc + 1);
        splits_add(&warp->ready, (WarpSplit){split.pc + 1, split.mask & ~taken_mask, split.depth});
        split.mask = taken_mask;
    }
    if (!split.mask)
        return;
    switch (instruction->opcode) {
    case OP_BAR:
        barrier_arrive(warp, split);
        break;
    case OP_CALL:
        call_enter(warp, split);
        break;
    case OP_RET:
        call_return(warp, split);
        break;
    case OP_EXIT:
        end_lanes(warp, split);
        break;
    case OP_TRAP:
        finding_note_stop(warp, split.pc, "a trap", STICKY_LAUNCH_FAILURE);
        break;
    default:
        collective_arrive(warp, split);
    }
}

// Gives the path that runs next. When lanes part, the side that comes first in the text goes first.
static WarpSplit branch(Warp *warp, WarpSplit split) {
    const Instruction *instruction = &warp->run->code[split.pc];
    uint32_t taken_mask =
        instruction->guard == PTX_NONE ? split.mask : guard_holds(warp, split.pc, split.mask);
    WarpSplit jumps = {instruction->target, taken_mask, split.depth};
    WarpSplit stays = {split.pc + 1, split.mask & ~taken_mask, split.depth};
    if (!jumps.mask || !stays.mask)
        return jumps.mask ? jumps : stays;
    splits_diverge(warp, split, instruction->reconvergence_pc);
    WarpSplit later = jumps.pc < stays.pc ? stays : jumps;
    if (later.pc == instruction->reconvergence_pc)
        later.mask = splits_reconverge(warp, later);
    splits_add(&warp->ready, later);
    return jumps.pc < stays.pc ? jumps : stays;
}

static WarpOutcome follow(Warp *warp, WarpSplit split) {
    LaunchState *run = warp->run;
    for (;;) {
        if (warp->reconvergence_points.count &&
            run->plan->prepared[split.pc].facts & FACT_RECONVERGES &&
            !(split.mask = splits_reconverge(warp, split)))
            return WARP_GOES_ON;
        uint32_t end = split.pc + run->code[split.pc].basic_block_length, last = end - 1;
        Opcode ending = run->code[last].opcode;
        run->fuel -= end - split.pc;
        trace_basic_block(warp->block->trace, warp->index, split.pc, split.mask);
        if (!run_straight(warp, split.pc, ending >= OP_FIRST_CONTROL ? last : end, split.mask))
            return WARP_PAUSES;
        split.pc = ending >= OP_FIRST_CONTROL ? last : end;
        if (ending == OP_BRA) {
            split = branch(warp, split);
            WarpOutcome outcome = split.pc <= last ? loops_turn(warp, split, last) : WARP_GOES_ON;
            if (outcome != WARP_GOES_ON)
                return outcome;
        } else if (ending >= OP_FIRST_CONTROL) {
            control(warp, split);
            return run->stopped || (ending == OP_CALL && run->fuel < 0) ? WARP_PAUSES
                                                                        : WARP_GOES_ON;
        }
        if (warp->ready.count && split.pc > last)
            split.mask |= splits_merge_next(&warp->ready, split);
    }
}

// With no path ready, finds one that can be.
static bool unblock(Warp *warp) {
    if (warp->syncing.count && collective_complete(warp, false))
        return true;
    uint32_t released = splits_release(warp);
    warp->forced |= warp->syncing.count ? released : 0;
    return released || (warp->syncing.count && collective_complete(warp, true));
}

WarpOutcome warp_run(Warp *warp) {
    WarpOutcome outcome = WARP_GOES_ON;
    // Lanes that spin are always ready, and must not keep the others from their shuffle.
    if (warp->syncing.count)
        collective_complete(warp, false);
    // The warp that opens a barrier does not go first after it.
    uint64_t barriers = warp->block->barriers_passed;
    while (outcome <= WARP_SWITCHES) {
        bool has_opened = warp->block->barriers_passed != barriers && warp->ready.count > 0;
        if (has_opened || (warp->ready.count == 0 && !unblock(warp)))
            return WARP_WAITS;
        outcome = follow(warp, warp->ready.items[--warp->ready.count]);
        if (outcome == WARP_SWITCHES && warp->syncing.count)
            collective_complete(warp, false);
    }
    return outcome;
}
