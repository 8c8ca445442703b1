// The interpreter's loop: takes a warp's next split through basic blocks and branches.
#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/diagnose/faults.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/splits.h"
#include "tracer/cpu/execute/steps.h"
#include "tracer/cpu/state/registers.h"

#include <assert.h>

// What clock() advances by. It is large, so that a loop which waits for the clock soon ends.
enum { CLOCK_STEP = 1000 };

static bool mark(Warp *warp, uint32_t pc, uint32_t mask) {
    trace_mark(warp->block->trace, warp->index, pc, mask, 0);
    return true;
}

static bool read_active_mask(Warp *warp, uint32_t pc, uint32_t mask) {
    register_broadcast(warp, warp->launch->code[pc].destinations[0], mask, mask);
    return true;
}

static bool read_clock(Warp *warp, uint32_t pc, uint32_t mask) {
    Block *block = warp->block;
    if (!block_take_turn(block))
        return false;
    block->global->clock += CLOCK_STEP;
    block->results.is_uncacheable = true;
    register_broadcast(warp, warp->launch->code[pc].destinations[0], mask, block->global->clock);
    return true;
}

static void exit_lanes(Warp *warp, WarpSplit split) {
    trace_mark(warp->block->trace, warp->index, split.pc, split.mask, 0);
    warp->live &= ~split.mask;
    warp->block->live_threads -= lanes_count(split.mask);
    splits_exit(warp, split.mask);
    if (warp->block->open_barriers)
        barrier_review(warp->block);
}

static void trap(Warp *warp, WarpSplit split) {
    report_abort(warp, split.pc, "a trap", STICKY_LAUNCH_FAILURE);
}

// Every opcode that is not scalar, idle or a branch. One with OPCODE_CONTROL has `control`.
static const struct {
    bool (*execute)(Warp *warp, uint32_t pc, uint32_t mask);
    void (*control)(Warp *warp, WarpSplit split);
} HANDLERS[OP_COUNT] = {
    [OP_LD] = {.execute = access_memory},
    [OP_ST] = {.execute = access_memory},
    [OP_ATOM] = {.execute = access_memory},
    [OP_RED] = {.execute = access_memory},
    [OP_TEX] = {.execute = access_texture},
    [OP_MMA] = {.execute = matrix_execute},
    [OP_FROM_ROWS] = {.execute = matrix_execute},
    [OP_TO_ROWS] = {.execute = matrix_execute},
    [OP_TRANSPOSE] = {.execute = matrix_execute},
    [OP_MEMBAR] = {.execute = mark},
    [OP_PHASE] = {.execute = mark},
    [OP_ACTIVEMASK] = {.execute = read_active_mask},
    [OP_CLOCK] = {.execute = read_clock},
    [OP_SHFL] = {.control = collective_arrive},
    [OP_VOTE] = {.control = collective_arrive},
    [OP_MATCH] = {.control = collective_arrive},
    [OP_REDUX] = {.control = collective_arrive},
    [OP_WARP_SYNC] = {.control = collective_arrive},
    [OP_BAR] = {.control = barrier_arrive},
    [OP_CALL] = {.control = call_enter},
    [OP_RET] = {.control = call_return},
    [OP_EXIT] = {.control = exit_lanes},
    [OP_TRAP] = {.control = trap},
};

// Returns the lanes of `mask` whose guard is true.
SPECIALIZED uint32_t evaluate_guard(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *instruction = &warp->launch->code[pc];
    uint32_t predicate = warp->registers[instruction->guard].mask;
    uint32_t taken_mask = mask & (instruction->guard_negated ? ~predicate : predicate);
    undefined_use(warp, pc, instruction->guard, mask, USE_BRANCH);
    trace_guard(warp->block->trace, warp->index, pc, mask, taken_mask);
    return taken_mask;
}

// Tells the checkers that watch this instruction. Returns false if one stops the launch.
static inline bool check(Warp *warp, uint32_t pc, uint32_t mask) {
    return !warp->launch->plan->instructions[pc].watchers || checks_instruction(warp, pc, mask);
}

bool execute_instruction(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *instruction = &warp->launch->code[pc];
    uint32_t active = instruction->guard == PTX_NONE ? mask : evaluate_guard(warp, pc, mask);
    if (!active)
        return true;
    if (!check(warp, pc, active))
        return false;
    if (HANDLERS[instruction->opcode].execute)
        return HANDLERS[instruction->opcode].execute(warp, pc, active);
    if (opcode_has(instruction->opcode, OPCODE_SCALAR))
        compute(warp, pc, active);
    else
        assert(opcode_has(instruction->opcode, OPCODE_IDLE));
    return true;
}

// Executes a basic block up to its last step, and returns that. NULL if the launch must stop.
SPECIALIZED const Step *run_steps(Warp *warp, const Step *step, uint32_t mask) {
    char *registers = (char *)warp->registers;
    for (;; step++) {
        const uint32_t *operands = step->operands;
        if (step->simd)
            step->simd((WarpRegister *)(registers + operands[0]),
                       (WarpRegister *)(registers + operands[1]),
                       (WarpRegister *)(registers + operands[2]),
                       (WarpRegister *)(registers + operands[3]), mask);
        else if (!step->handler)
            return step;
        else if (!step->handler(warp, step->pc, mask))
            return NULL;
    }
}

// A control instruction other than a branch.
static void control(Warp *warp, WarpSplit split) {
    const Instruction *instruction = &warp->launch->code[split.pc];
    if (instruction->guard != PTX_NONE) {
        uint32_t taken_mask = evaluate_guard(warp, split.pc, split.mask);
        if (taken_mask && taken_mask != split.mask &&
            !opcode_has(instruction->opcode, OPCODE_NO_FALLTHROUGH))
            splits_diverge(warp, split, split.pc + 1);
        splits_add(&warp->ready, (WarpSplit){split.pc + 1, split.mask & ~taken_mask, split.depth});
        split.mask = taken_mask;
    }
    assert(HANDLERS[instruction->opcode].control);
    if (split.mask && check(warp, split.pc, split.mask))
        HANDLERS[instruction->opcode].control(warp, split);
}

// Returns the split that runs next. When lanes diverge, the side with the lower pc goes first.
SPECIALIZED WarpSplit branch(Warp *warp, WarpSplit split) {
    const Instruction *instruction = &warp->launch->code[split.pc];
    uint32_t taken_mask =
        instruction->guard == PTX_NONE ? split.mask : evaluate_guard(warp, split.pc, split.mask);
    WarpSplit taken = {instruction->target, taken_mask, split.depth};
    WarpSplit not_taken = {split.pc + 1, split.mask & ~taken_mask, split.depth};
    if (!taken.mask || !not_taken.mask)
        return taken.mask ? taken : not_taken;
    splits_diverge(warp, split, instruction->reconvergence_pc);
    WarpSplit later = taken.pc < not_taken.pc ? not_taken : taken;
    if (later.pc == instruction->reconvergence_pc)
        later.mask = splits_reconverge(warp, later);
    splits_add(&warp->ready, later);
    return taken.pc < not_taken.pc ? taken : not_taken;
}

static WarpOutcome run_split(Warp *warp, WarpSplit split) {
    const LaunchState *launch = warp->launch;
    const Plan *plan = launch->plan;
    Block *block = warp->block;
    for (;;) {
        if (warp->reconvergence_points.count &&
            plan->instructions[split.pc].facts & FACT_RECONVERGES &&
            !(split.mask = splits_reconverge(warp, split)))
            return WARP_GOES_ON;
        block->fuel -= launch->code[split.pc].basic_block_length;
        trace_basic_block(block->trace, warp->index, split.pc, split.mask);
        const Step *step =
            run_steps(warp, &plan->steps.items[plan->first_steps[split.pc]], split.mask);
        if (!step)
            return WARP_PAUSES;
        Opcode ending = step->ending;
        bool ends_in_control = ending != OP_UNKNOWN;
        uint32_t last = ends_in_control ? step->pc : step->pc - 1;
        split.pc = step->pc;
        if (ending == OP_BRA) {
            if (!check(warp, last, split.mask))
                return WARP_PAUSES;
            split = branch(warp, split);
            WarpOutcome outcome =
                split.pc <= last ? spin_back_edge(warp, split, last) : WARP_GOES_ON;
            if (outcome != WARP_GOES_ON)
                return outcome;
        } else if (ends_in_control) {
            control(warp, split);
            // Endless recursion has no backward branch, so a call must look at the fuel too.
            return block_is_stopped(block) || (ending == OP_CALL && block->fuel < 0) ? WARP_PAUSES
                                                                                     : WARP_GOES_ON;
        }
        if (warp->ready.count && split.pc > last)
            split.mask |= splits_merge_next(&warp->ready, split);
    }
}

// No split is ready. Returns whether one could be made so.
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
    // The warp that opens a barrier is not the first to run after it.
    uint64_t barriers = warp->block->barriers_passed;
    while (outcome == WARP_GOES_ON || outcome == WARP_SWITCHES) {
        bool has_opened = warp->block->barriers_passed != barriers && warp->ready.count > 0;
        if (has_opened || (warp->ready.count == 0 && !unblock(warp)))
            return WARP_WAITS;
        assert(warp->ready.count > 0);
        outcome = run_split(warp, warp->ready.items[--warp->ready.count]);
        if (outcome == WARP_SWITCHES && warp->syncing.count)
            collective_complete(warp, false);
    }
    return outcome;
}
