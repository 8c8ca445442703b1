// Finds the instructions that give each thread the same result in every block of a launch. They
// are computed once for a Block, and after that only counted.
#include "tracer/cpu/state/plan.h"

#include <stdlib.h>

typedef enum { UNWRITTEN, WRITTEN_ONCE, VARIES, INVARIANT } RegisterState;

static RegisterState *find_states(const Plan *plan) {
    const Program *program = plan->program;
    RegisterState *states = alloc_zeroed(program->registers.count, sizeof *states);
    for (size_t pc = 0; pc < program->instructions.count; pc++) {
        const Instruction *instruction = &program->instructions.items[pc];
        for (uint32_t i = 0; i < instruction->destination_count; i++) {
            RegisterState *state = &states[instruction->destinations[i]];
            *state = *state == UNWRITTEN ? WRITTEN_ONCE : VARIES;
        }
    }
    for (uint32_t reg = 0; reg < program->registers.count; reg++) {
        const Register *declared = &program->registers.items[reg];
        if (reg <= REGISTER_CARRY)
            states[reg] = VARIES;
        else if (declared->kind == REGISTER_CONSTANT ||
                 (declared->kind == REGISTER_SPECIAL &&
                  special_scope((SpecialRegister)declared->value) != VARIES_BY_BLOCK))
            states[reg] = INVARIANT;
    }
    for (size_t i = 0; i < plan->unset_registers.count; i++)
        states[plan->unset_registers.items[i].reg] = VARIES;
    return states;
}

static bool is_invariant(const Plan *plan, uint32_t pc, const RegisterState *states) {
    const Instruction *instruction = &plan->program->instructions.items[pc];
    const PlannedInstruction *planned = &plan->instructions[pc];
    bool is = planned->is_plain_simd ||
              (planned->reads_parameter && !planned->watchers && instruction->guard == PTX_NONE);
    for (uint32_t i = 0; i < instruction->source_count; i++)
        is &= states[instruction->sources[i]] == INVARIANT;
    for (uint32_t i = 0; i < instruction->destination_count; i++)
        is &= states[instruction->destinations[i]] == WRITTEN_ONCE;
    return is;
}

// One pass misses only those whose sources are set further down, which is rare.
void plan_find_invariants(Plan *plan) {
    RegisterState *states = find_states(plan);
    for (uint32_t pc = 0; pc < plan->program->instructions.count; pc++) {
        const Instruction *instruction = &plan->program->instructions.items[pc];
        if (!is_invariant(plan, pc, states))
            continue;
        plan->instructions[pc].is_invariant = true;
        *LIST_ADD(plan->invariants) = pc;
        for (uint32_t i = 0; i < instruction->destination_count; i++)
            states[instruction->destinations[i]] = INVARIANT;
    }
    free(states);
}
