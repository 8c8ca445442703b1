// The numbers and thread counts of PTX's numbered barriers must be legal.
#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/diagnose/diagnosis.h"
#include "tracer/cpu/state/registers.h"

typedef enum { LEGAL, BAD_NUMBER, PARTIAL_WARP, TOO_MANY, NO_COUNT, COUNTS_DIFFER } BarrierMistake;

typedef struct {
    BarrierMistake mistake;
    ThreadSite caller, first; // the first to arrive, if the counts differ
    uint32_t number, count, first_count;
} BadBarrier;

static const struct {
    const char *what, *advice;
} WORDING[] = {
    [BAD_NUMBER] = {"a block has only the barriers 0 to 15",
                    "Use a number from 0 to 15. __syncthreads() uses barrier 0."},
    [PARTIAL_WARP] = {"the count must be a multiple of 32",
                      "A barrier counts whole warps: give 32 for each warp that takes part."},
    [TOO_MANY] = {"the block does not have that many threads",
                  "Give 32 for each warp that takes part, those that only arrive included."},
    [NO_COUNT] = {"bar.arrive needs a count that is not 0",
                  "Give 32 for each warp that takes part, those that wait included."},
    [COUNTS_DIFFER] = {"another warp is at that barrier with a different count",
                       "All warps at one barrier must give the same count: those that arrive and "
                       "those that wait, together. Give each group of warps a number of its own; "
                       "__syncthreads() uses barrier 0."},
};

static void explain(Diagnosis *diagnosis, const void *evidence) {
    const BadBarrier *bad = evidence;
    diagnosis_explain(diagnosis,
                      text_format("%s comes to barrier %u with a count of %u threads, but %s.",
                                  diagnosis_thread_name(diagnosis, bad->caller).text, bad->number,
                                  bad->count, WORDING[bad->mistake].what),
                      WORDING[bad->mistake].advice);
    diagnosis_add_thread(diagnosis, bad->caller, text_format("comes to barrier %u", bad->number));
    if (bad->mistake == COUNTS_DIFFER)
        diagnosis_add_thread(diagnosis, bad->first,
                             text_format("is there with a count of %u", bad->first_count));
}

static BadBarrier judge(const Warp *warp, uint32_t pc, uint32_t lane) {
    const Instruction *instruction = &warp->launch->code[pc];
    const Barrier *barrier = &warp->block->barriers[barrier_number(warp, pc, lane)];
    uint32_t whole_block = warp->launch->warp_count * WARP_SIZE;
    uint32_t count = (uint32_t)register_read(warp, instruction->sources[1], lane);
    BadBarrier bad = {LEGAL,
                      thread_site(warp, pc, lane),
                      barrier->first,
                      (uint32_t)register_read(warp, instruction->sources[0], lane),
                      count ? count : whole_block,
                      barrier->expected ? barrier->expected : whole_block};
    if (bad.number >= BARRIER_COUNT) {
        bad.mistake = BAD_NUMBER;
    } else if (count % WARP_SIZE) {
        bad.mistake = PARTIAL_WARP;
    } else if (count > whole_block) {
        bad.mistake = TOO_MANY;
    } else if (count == 0 && instruction->flags & FLAG_ARRIVE) {
        bad.mistake = NO_COUNT;
        bad.count = 0;
    } else if (lanes_have(warp->block->open_barriers, bad.number) && bad.count != bad.first_count) {
        bad.mistake = COUNTS_DIFFER;
    }
    return bad;
}

static void check_operands(Warp *warp, uint32_t pc, uint32_t mask) {
    BadBarrier bad = judge(warp, pc, lanes_first(mask));
    if (bad.mistake == LEGAL)
        return;
    results_detect(&warp->block->results,
                   (Detection){FINDING_INVALID_BARRIER, line_key(warp->launch, pc), explain, &bad,
                               .evidence_size = sizeof bad});
    block_stop(warp->block, LAUNCH_FAULTED, STICKY_ILLEGAL_INSTRUCTION);
}

static bool has_operands(const Instruction *instruction) {
    return instruction->opcode == OP_BAR;
}

static bool is_zero(const Program *program, uint32_t reg) {
    const Register *declared = &program->registers.items[reg];
    return declared->kind == REGISTER_CONSTANT && declared->value == 0;
}

// A kernel that has only __syncthreads() needs no check.
static bool is_enabled(const EngineHost *host, const Program *program) {
    for (size_t pc = 0; host->checks && pc < program->instructions.count; pc++) {
        const Instruction *barrier = &program->instructions.items[pc];
        if (has_operands(barrier) &&
            (!is_zero(program, barrier->sources[0]) || !is_zero(program, barrier->sources[1]) ||
             barrier->flags & FLAG_ARRIVE))
            return true;
    }
    return false;
}

const Checker BARRIER_OPERANDS_CHECKER = {
    .is_enabled = is_enabled,
    .watches = has_operands,
    .instruction = check_operands,
};
