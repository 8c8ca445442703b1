#include "tracer/cpu/execute/steps.h"

#include "tracer/cpu/check/checkers.h"
#include "tracer/cpu/execute/execute.h"

static bool is_plain_shared(const Plan *plan, uint32_t pc) {
    const Instruction *access = &plan->program->instructions.items[pc];
    const MachineCode *code = plan->machine_code;
    return (access->opcode == OP_LD || access->opcode == OP_ST) && access->space == PTX_SHARED &&
           !(access->flags & (FLAG_VOLATILE | FLAG_STRONG | FLAG_WARP)) &&
           !(plan->instructions[pc].facts & (FACT_POLLS | FACT_STEERS_LOOP)) &&
           !(plan->access_checkers[SPACE_SHARED] & ~(1U << CHECKER_RACES)) &&
           !(access->opcode == OP_ST && (code->reads_flags || code->acquires));
}

static Step step_for(const Plan *plan, uint32_t pc) {
    const Instruction *instruction = &plan->program->instructions.items[pc];
    const PlannedInstruction *planned = &plan->instructions[pc];
    Step step = {.handler = execute_instruction, .pc = pc};
    if (instruction->guard != PTX_NONE || planned->watchers)
        return step;
    if (planned->is_plain_simd) {
        step.simd = planned->simd_function;
        for (uint32_t i = 0; i < COUNT_OF(step.operands); i++)
            step.operands[i] = (i ? instruction->sources[i - 1] : instruction->destinations[0]) *
                               (uint32_t)sizeof(WarpRegister);
    } else if (planned->simd_function && instruction->opcode != OP_SELP &&
               !(planned->facts & FACT_SPECULATED)) {
        step.handler = compute_tagged;
    } else if (opcode_has(instruction->opcode, OPCODE_ACCESSES) && instruction->opcode != OP_TEX) {
        step.handler = is_plain_shared(plan, pc) ? access_shared : access_memory;
    }
    return step;
}

void steps_prepare(Plan *plan) {
    const Instruction *code = plan->program->instructions.items;
    uint32_t count = (uint32_t)plan->program->instructions.count;
    plan_find_invariants(plan);
    plan->first_steps = alloc_zeroed(count, sizeof *plan->first_steps);
    for (uint32_t pc = 0; pc < count; pc++) {
        plan->first_steps[pc] = (uint32_t)plan->steps.count;
        bool is_control = opcode_has(code[pc].opcode, OPCODE_CONTROL);
        if (!is_control && !plan->instructions[pc].is_invariant)
            *LIST_ADD(plan->steps) = step_for(plan, pc);
        if (code[pc].basic_block_length == 1)
            *LIST_ADD(plan->steps) = (Step){.pc = is_control ? pc : pc + 1,
                                            .ending = is_control ? code[pc].opcode : OP_UNKNOWN};
    }
}
