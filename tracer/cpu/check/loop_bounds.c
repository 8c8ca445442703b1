#include "tracer/cpu/check/loop_bounds.h"

#include "tracer/cpu/state/registers.h"
#include "tracer/ptx/values.h"

// A counter passes through at most this many registers in an iteration.
enum { MAX_CHAIN = 16 };
// How many instructions back a bound or a step is followed.
enum { MAX_DEPTH = 4 };
// A loop that ends by overflow within this many iterations is left to run.
enum { MANY_ITERATIONS = 1 << 24 };

typedef struct {
    const Warp *warp;
    const Values *values;
    const Instruction *code;
    PcRange range;
    uint32_t lane;
} LoopLane;

static bool is_inside(const LoopLane *loop, uint32_t pc) {
    return pc >= loop->range.first && pc <= loop->range.last;
}

static bool is_branch_target(const LoopLane *loop, uint32_t pc) {
    for (uint32_t other = loop->range.first; other <= loop->range.last; other++)
        if (loop->code[other].opcode == OP_BRA && loop->code[other].target == pc)
            return true;
    return false;
}

// Whether no branch can take an iteration past the instruction.
static bool is_always_executed(const LoopLane *loop, uint32_t pc) {
    for (uint32_t other = loop->range.first; other < pc; other++) {
        const Instruction *branch = &loop->code[other];
        if (branch->opcode == OP_BRA && is_inside(loop, branch->target) &&
            (branch->target > pc || branch->target <= loop->range.first))
            return false;
    }
    return loop->code[pc].guard == PTX_NONE;
}

// How many of the loop's instructions write the register. Sets `last` to the last of them.
static uint32_t count_writers(const LoopLane *loop, uint32_t reg, uint32_t *last) {
    uint32_t count = 0;
    for (uint32_t pc = loop->range.first; pc <= loop->range.last; pc++) {
        if (values_writes(loop->values, pc, reg)) {
            *last = pc;
            count++;
        }
    }
    return count;
}

// The one instruction that writes the register in each iteration, or NULL.
static const Instruction *only_writer(const LoopLane *loop, uint32_t reg) {
    uint32_t pc = 0;
    return count_writers(loop, reg, &pc) == 1 && is_always_executed(loop, pc) ? &loop->code[pc]
                                                                              : NULL;
}

// Whether it has one value in every iteration. Unoptimized code computes that each time round.
static bool is_fixed(const LoopLane *loop, uint32_t reg, uint32_t depth) {
    uint32_t pc = 0;
    if (count_writers(loop, reg, &pc) == 0)
        return true;
    const Instruction *writer = only_writer(loop, reg);
    if (!writer || depth == MAX_DEPTH)
        return false;
    if (values_copied(loop->values, writer) != PTX_NONE)
        return is_fixed(loop, values_copied(loop->values, writer), depth + 1);
    bool is_all_fixed = opcode_has(writer->opcode, OPCODE_SCALAR);
    for (uint32_t i = 0; is_all_fixed && i < writer->source_count; i++)
        is_all_fixed = is_fixed(loop, writer->sources[i], depth + 1);
    return is_all_fixed;
}

static bool is_invariant(const LoopLane *loop, uint32_t reg) {
    return is_fixed(loop, reg, 0);
}

// What each iteration adds to the register, or 0 if it is no counter. Follows copies and additions
// back until they come round.
static uint64_t step_of(const LoopLane *loop, uint32_t reg) {
    uint32_t chain[MAX_CHAIN];
    uint64_t sums[MAX_CHAIN], sum = 0;
    for (uint32_t length = 0; length < MAX_CHAIN; length++) {
        for (uint32_t i = 0; i < length; i++)
            if (chain[i] == reg)
                return sum - sums[i];
        chain[length] = reg;
        sums[length] = sum;
        const Instruction *writer = only_writer(loop, reg);
        if (!writer || !type_is_integer(writer->type) || writer->flags & FLAG_SAT)
            return 0;
        reg = values_copied(loop->values, writer);
        if (reg != PTX_NONE)
            continue;
        bool is_swapped = writer->opcode == OP_ADD && is_invariant(loop, writer->sources[0]);
        reg = writer->sources[is_swapped];
        uint32_t addend = writer->sources[!is_swapped];
        if ((writer->opcode != OP_ADD && writer->opcode != OP_SUB) || !is_invariant(loop, addend))
            return 0;
        uint64_t value = register_read(loop->warp, addend, loop->lane);
        sum += writer->opcode == OP_ADD ? value : -value;
    }
    return 0;
}

// A counter and its bound, mirrored if need be so that the step is upwards.
typedef struct {
    uint64_t value, bound, step;
    uint64_t highest; // that their type holds, as if unsigned
} Counter;

static bool never_equals(Counter counter, HangReason *reason) {
    uint64_t ahead = (counter.bound - counter.value) & counter.highest;
    bool is_long = ahead / counter.step > MANY_ITERATIONS, misses = ahead % counter.step != 0;
    bool is_behind = ahead > counter.highest - counter.highest / 16;
    *reason = misses ? HANG_MISSES_BOUND : HANG_LEAVES_BOUND;
    // Overflow keeps the low bits that the step does not change.
    return ahead % (counter.step & -counter.step) != 0 || (is_long && (misses || is_behind));
}

// Whether the comparison keeps its result for good, or until an overflow that is far off.
static bool keeps_result(const LoopLane *loop, const Instruction *test, bool result,
                         HangReason *reason) {
    if (test->opcode != OP_SETP || test->source_count != 2 || test->destination_count != 1 ||
        !type_is_integer(test->type))
        return false;
    bool is_swapped = is_invariant(loop, test->sources[0]);
    uint32_t reg = test->sources[is_swapped], bound = test->sources[!is_swapped];
    uint64_t highest = UINT64_MAX >> (64 - 8 * type_size(test->type)), sign = highest / 2 + 1;
    uint64_t step = step_of(loop, reg) & highest;
    if (step == 0 || !is_invariant(loop, bound))
        return false;
    bool falls = step & sign, is_signed = type_is_signed(test->type);
    uint64_t flip = (falls ? highest : 0) ^ (is_signed ? sign : 0);
    Counter counter = {(register_read(loop->warp, reg, loop->lane) ^ flip) & highest,
                       (register_read(loop->warp, bound, loop->lane) ^ flip) & highest,
                       (falls ? -step : step) & highest, highest};
    if (test->mode == MODE_EQ || test->mode == MODE_NE)
        return result == (test->mode == MODE_NE) && counter.value != counter.bound &&
               never_equals(counter, reason);
    // An unsigned counter may count down through 0 on purpose.
    uint64_t room = highest - counter.value;
    *reason = HANG_LEAVES_BOUND;
    return counter.value > counter.bound && counter.value - counter.bound > counter.step &&
           room / counter.step > MANY_ITERATIONS && (is_signed || (!falls && room >= sign));
}

// Whether the branch is taken, or not taken, as `is_taken` says, from now on.
static bool keeps_direction(const LoopLane *loop, const Instruction *branch, bool is_taken,
                            HangReason *reason) {
    if (branch->guard == PTX_NONE)
        return is_taken;
    bool result = register_read(loop->warp, branch->guard, loop->lane);
    uint32_t reg = branch->guard;
    const Instruction *test = only_writer(loop, reg);
    if ((result != branch->guard_negated) != is_taken)
        return false;
    if (test && test->opcode == OP_NOT) {
        result = !result;
        test = only_writer(loop, test->sources[0]);
    }
    return test && keeps_result(loop, test, result, reason);
}

static bool is_trapped(const LoopLane *loop, HangReason *reason) {
    *reason = HANG_NO_EXIT;
    for (uint32_t pc = loop->range.first; pc <= loop->range.last; pc++) {
        const Instruction *instruction = &loop->code[pc];
        if (instruction->opcode == OP_CALL || opcode_has(instruction->opcode, OPCODE_RETURNS))
            return false;
        if (instruction->opcode != OP_BRA)
            continue;
        const Instruction *next = instruction + 1;
        bool falls_out = pc == loop->range.last;
        // As in `@p bra inside; bra outside`.
        if (!falls_out && instruction->guard != PTX_NONE && next->opcode == OP_BRA &&
            next->guard == PTX_NONE && !is_inside(loop, next->target) &&
            !is_branch_target(loop, pc + 1)) {
            falls_out = true;
            pc++;
        }
        if ((falls_out && !keeps_direction(loop, instruction, true, reason)) ||
            (!is_inside(loop, instruction->target) &&
             !keeps_direction(loop, instruction, false, reason)))
            return false;
    }
    return true;
}

uint32_t loop_trapped_lanes(const Warp *warp, Loop loop, uint32_t mask, HangReason *reason) {
    Values values = values_new(warp->launch->program);
    LoopLane subject = {warp, &values, values.code, whole_loop(warp->launch, loop), 0};
    for (; mask; mask &= mask - 1) {
        subject.lane = lanes_first(mask);
        if (is_trapped(&subject, reason))
            break;
    }
    values_free(&values);
    return mask & -mask;
}
