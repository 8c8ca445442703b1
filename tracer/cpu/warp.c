// The interpreter's loop: takes a warp's next path through straight runs and branches.
#include "tracer/cpu/execute.h"
#include "tracer/cpu/findings.h"
#include "tracer/cpu/ordering.h"
#include "tracer/cpu/paths.h"
#include "tracer/cpu/undefined.h"

#include <string.h>

static uint32_t guard_holds(Warp *warp, uint32_t at, uint32_t mask) {
    const Instruction *instruction = &warp->run->code[at];
    uint32_t held = warp->rows[instruction->guard].mask;
    held = mask & (instruction->guard_negated ? ~held : held);
    undefined_use(warp, at, instruction->guard, mask, USE_BRANCH);
    trace_guard(warp->block->trace, warp->index, at, mask, held);
    return held;
}

static void read_parameter(Warp *warp, const Instruction *load, uint32_t mask) {
    const Run *run = warp->run;
    uint64_t offset = run->program->registers.items[load->sources[0]].value + load->offset;
    for (uint32_t i = 0, size = type_size(load->type); i < load->vector; i++) {
        uint64_t bits = 0;
        memcpy(&bits, run->launch->parameters + offset + i * size, size);
        register_fill(warp, load->destinations[i], mask, type_extend(load->type, bits));
    }
}

// An instruction that is no arithmetic and leaves the path as it is.
static bool act(Warp *warp, uint32_t at, uint32_t mask) {
    Run *run = warp->run;
    const Instruction *instruction = &run->code[at];
    switch (instruction->opcode) {
    case OP_TEX:
        return access_texture(warp, at, mask);
    case OP_MEMBAR:
        ordering_fence(warp, mask, instruction->flags & FLAG_BLOCK_SCOPE);
        trace_mark(warp->block->trace, warp->index, at, mask, 0);
        return true;
    case OP_PHASE:
        trace_mark(warp->block->trace, warp->index, at, mask, 0);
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
        if (!(run->plan->prepared[at].roles & ROLE_READS_PARAMETER))
            return access_memory(warp, at, mask);
        read_parameter(warp, instruction, mask);
        return true;
    }
}

// Runs instructions `at` to `end` - 1, none of which is a control instruction.
static bool run_straight(Warp *warp, uint32_t at, uint32_t end, uint32_t mask) {
    const Instruction *instruction = &warp->run->code[at];
    const Prepared *prepared = &warp->run->plan->prepared[at];
    Row *rows = warp->rows;
    for (; at < end; at++, instruction++, prepared++) {
        uint32_t active = instruction->guard == PTX_NONE ? mask : guard_holds(warp, at, mask);
        const uint32_t *sources = instruction->sources;
        if (!active)
            continue;
        if (prepared->row_kernel && !(prepared->roles & ROLE_TAGGED) &&
            instruction->opcode != OP_SELP)
            prepared->row_kernel(&rows[instruction->destinations[0]], &rows[sources[0]],
                                 &rows[sources[1]], &rows[sources[2]], active);
        else if (instruction->opcode <= OP_LAST_SCALAR)
            compute(warp, at, active);
        else if (!act(warp, at, active))
            return false;
    }
    return true;
}

static void end_lanes(Warp *warp, Path path) {
    trace_mark(warp->block->trace, warp->index, path.at, path.mask, 0);
    warp->live &= ~path.mask;
    warp->block->live_threads -= lanes_count(path.mask);
    Plan *plan = warp->run->plan;
    plan->most_turns = warp->watch.turns > plan->most_turns ? warp->watch.turns : plan->most_turns;
    paths_forget(warp, path.mask);
    if (warp->block->open_barriers)
        barrier_review(warp->block);
}

// A control instruction other than a branch. Whatever goes on afterwards is made ready.
static void control(Warp *warp, Path path) {
    const Instruction *instruction = &warp->run->code[path.at];
    if (instruction->guard != PTX_NONE) {
        uint32_t held = guard_holds(warp, path.at, path.mask);
        if (held && held != path.mask && instruction->opcode <= OP_CALL)
            paths_expect(warp, path, path.at + 1);
        paths_add(&warp->ready, (Path){path.at + 1, path.mask & ~held, path.depth});
        path.mask = held;
    }
    if (!path.mask)
        return;
    switch (instruction->opcode) {
    case OP_BAR:
        barrier_arrive(warp, path);
        break;
    case OP_CALL:
        call_enter(warp, path);
        break;
    case OP_RET:
        call_return(warp, path);
        break;
    case OP_EXIT:
        end_lanes(warp, path);
        break;
    case OP_TRAP:
        finding_note_stop(warp, path.at, "a trap", STICKY_LAUNCH_FAILURE);
        break;
    default:
        collective_arrive(warp, path);
    }
}

// Gives the path that runs next. When lanes part, the side that comes first in the text goes first.
static Path branch(Warp *warp, Path path) {
    const Instruction *instruction = &warp->run->code[path.at];
    uint32_t held =
        instruction->guard == PTX_NONE ? path.mask : guard_holds(warp, path.at, path.mask);
    Path jumps = {instruction->target, held, path.depth};
    Path stays = {path.at + 1, path.mask & ~held, path.depth};
    if (!jumps.mask || !stays.mask)
        return jumps.mask ? jumps : stays;
    paths_expect(warp, path, instruction->rejoin);
    Path later = jumps.at < stays.at ? stays : jumps;
    if (later.at == instruction->rejoin)
        later.mask = paths_arrive(warp, later);
    paths_add(&warp->ready, later);
    return jumps.at < stays.at ? jumps : stays;
}

static WarpOutcome follow(Warp *warp, Path path) {
    Run *run = warp->run;
    for (;;) {
        if (warp->joins.count && run->plan->prepared[path.at].roles & ROLE_REJOINS &&
            !(path.mask = paths_arrive(warp, path)))
            return WARP_GOES_ON;
        uint32_t end = path.at + run->code[path.at].run, last = end - 1;
        Opcode ending = run->code[last].opcode;
        run->fuel -= end - path.at;
        trace_run(warp->block->trace, warp->index, path.at, path.mask);
        if (!run_straight(warp, path.at, ending >= OP_FIRST_CONTROL ? last : end, path.mask))
            return WARP_PAUSES;
        path.at = ending >= OP_FIRST_CONTROL ? last : end;
        if (ending == OP_BRA) {
            path = branch(warp, path);
            WarpOutcome outcome = path.at <= last ? loops_turn(warp, path, last) : WARP_GOES_ON;
            if (outcome != WARP_GOES_ON)
                return outcome;
        } else if (ending >= OP_FIRST_CONTROL) {
            control(warp, path);
            return run->stopped || (ending == OP_CALL && run->fuel < 0) ? WARP_PAUSES
                                                                        : WARP_GOES_ON;
        }
        if (warp->ready.count && path.at > last)
            path.mask |= paths_catch_up(&warp->ready, path);
    }
}

// With no path ready, finds one that can be.
static bool unblock(Warp *warp) {
    if (warp->syncing.count && collective_complete(warp, false))
        return true;
    uint32_t released = paths_release(warp);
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
