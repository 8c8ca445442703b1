// Integer division by zero. A GPU does not trap, and gives a value that means nothing.
//
// A compiler may turn `n ? sum / n : 0` into a division in all lanes and a select. Such a division
// counts only in the lanes where the select takes its result.
#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/diagnose/diagnosis.h"
#include "tracer/cpu/state/registers.h"

// How many instructions after a division its select is looked for.
enum { SELECT_DISTANCE = 32 };

// The warp's last division by zero whose result only selects use.
typedef struct {
    uint32_t pc, mask;
} PendingDivision;

static void explain(Diagnosis *diagnosis, const void *evidence) {
    ThreadSite site = *(const ThreadSite *)evidence;
    diagnosis_explain(
        diagnosis,
        text_format("%s computes an integer / or %% with a divisor of zero. A GPU does not stop "
                    "there, but the result means nothing.",
                    diagnosis_thread_name(diagnosis, site).text),
        "Test the divisor first, and choose the result for zero yourself, as in "
        "`count ? sum / count : 0`.");
    diagnosis_add_thread(diagnosis, site, alloc_string("divides by zero"));
}

static void report(Warp *warp, uint32_t pc, uint32_t mask) {
    EACH_LANE(lane, is_in_library(warp->launch, pc) ? 0 : mask) {
        ThreadSite site = thread_site(warp, pc, lane);
        results_detect(&warp->block->results,
                       (Detection){FINDING_DIVISION_BY_ZERO, line_key(warp->launch, pc), explain,
                                   &site, .evidence_size = sizeof site});
    }
}

// Whether the register, as read at `pc`, was computed from the result of the earlier division.
static bool derives_from(const Instruction *code, uint32_t division, uint32_t pc, uint32_t reg) {
    while (pc > division &&
           (!code[pc - 1].destination_count || code[pc - 1].destinations[0] != reg))
        pc--;
    if (pc <= division + 1)
        return pc > division;
    const Instruction *definition = &code[pc - 1];
    for (uint32_t i = 0; definition->opcode != OP_SELP && i < definition->source_count; i++)
        if (derives_from(code, division, pc - 1, definition->sources[i]))
            return true;
    return false;
}

static void check_select(Warp *warp, uint32_t pc, uint32_t mask, PendingDivision *pending) {
    const Instruction *code = warp->launch->code;
    if (!(pending->mask & mask) || pc - pending->pc > SELECT_DISTANCE)
        return;
    uint32_t first = source_mask(warp, &code[pc], 2), taken = 0;
    for (uint32_t side = 0; side < 2; side++)
        if (derives_from(code, pending->pc, pc, code[pc].sources[side]))
            taken |= pending->mask & mask & (side ? ~first : first);
    // A select may itself be speculated.
    if (!(warp->launch->plan->instructions[pc].facts & FACT_ONLY_SELECTED))
        report(warp, pending->pc, taken);
    pending->mask &= ~taken;
}

// An undefined divisor is the business of another check.
static uint32_t zero_divisors(const Warp *warp, const Instruction *division, uint32_t mask) {
    uint32_t reg = division->sources[1], zeros = 0;
    uint64_t bits = UINT64_MAX >> (64 - 8 * type_size(division->type));
    if (warp->launch->program->registers.items[reg].kind == REGISTER_CONSTANT)
        return register_read(warp, reg, 0) & bits ? 0 : mask;
    EACH_LANE(lane, mask & ~warp->tags[reg].undefined) {
        zeros |= register_read(warp, reg, lane) & bits ? 0 : lane_bit(lane);
    }
    return zeros;
}

static void check_instruction(Warp *warp, uint32_t pc, uint32_t mask) {
    PendingDivision *pending = warp->checker_state[CHECKER_DIVISIONS];
    const Instruction *instruction = &warp->launch->code[pc];
    if (instruction->opcode == OP_SELP) {
        check_select(warp, pc, mask, pending);
        return;
    }
    uint32_t zeros = zero_divisors(warp, instruction, mask);
    if (!(warp->launch->plan->instructions[pc].facts & FACT_ONLY_SELECTED))
        report(warp, pc, zeros);
    else if (zeros || pending->pc == pc)
        *pending = (PendingDivision){pc, zeros};
}

static bool is_integer_division(const Instruction *instruction) {
    return (instruction->opcode == OP_DIV || instruction->opcode == OP_REM) &&
           type_is_integer(instruction->type);
}

static bool is_watched(const Instruction *instruction) {
    return is_integer_division(instruction) || instruction->opcode == OP_SELP;
}

static bool is_enabled(const EngineHost *host, const Program *program) {
    for (size_t pc = 0; host->checks && pc < program->instructions.count; pc++)
        if (is_integer_division(&program->instructions.items[pc]))
            return !program->location.in_library;
    return false;
}

const Checker DIVISIONS_CHECKER = {
    .is_enabled = is_enabled,
    .warp_state_size = sizeof(PendingDivision),
    .watches = is_watched,
    .instruction = check_instruction,
};
