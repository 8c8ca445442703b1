#include "tracer/cpu/state/plan.h"

#include "tracer/engine/unsupported.h"

#include <stdlib.h>
#include <string.h>

static bool prepare_call(Plan *plan, uint32_t pc) {
    const Program *program = plan->program;
    const CallInfo *call = &program->calls.items[program->instructions.items[pc].target];
    if (!call->external)
        return true;
    plan->instructions[pc].library = library_find(call->external);
    plan->uses_heap |= strcmp(call->external, "malloc") == 0 || strcmp(call->external, "free") == 0;
    return plan->instructions[pc].library && call->arguments.count <= MAX_LIBRARY_ARGUMENTS &&
           call->results.count <= 1;
}

static bool prepare_access(Plan *plan, uint32_t pc) {
    const Instruction *access = &plan->program->instructions.items[pc];
    const Register *base = &plan->program->registers.items[access->sources[0]];
    PlannedInstruction *planned = &plan->instructions[pc];
    uint32_t value = access->opcode == OP_LD ? access->destinations[0] : access->sources[1];
    planned->width = (uint8_t)instruction_width(access);
    planned->has_wide_base = register_is_wide(base);
    planned->is_in_place = access_fits_register(access, &plan->program->registers.items[value]);
    if (access->space == PTX_PARAM && access->opcode == OP_LD && base->kind == REGISTER_CONSTANT) {
        uint64_t size = plan->program->routines.items[0].function->parameter_bytes;
        uint64_t start = base->value + access->offset;
        planned->reads_parameter = start <= size && instruction_width(access) <= size - start;
    }
    if (access->space == PTX_GENERIC || access->space == PTX_GLOBAL ||
        access->space == PTX_SHARED) {
        planned->access_index = (uint32_t)plan->accesses.count;
        *LIST_ADD(plan->accesses) = pc;
        plan->stores_bytes |=
            opcode_has(access->opcode, OPCODE_WRITES) && instruction_width(access) < 4;
    }
    if (opcode_has(access->opcode, OPCODE_ATOMIC))
        return (planned->atomic = scalar_atomic(access)) != NULL;
    return type_is_integer(access->type) || type_is_float(access->type);
}

// Returns false if the engine cannot execute the instruction.
static bool prepare(Plan *plan, uint32_t pc) {
    const Instruction *instruction = &plan->program->instructions.items[pc];
    PlannedInstruction *planned = &plan->instructions[pc];
    if (opcode_has(instruction->opcode, OPCODE_SCALAR)) {
        planned->scalar = scalar_function(instruction);
        if (planned->scalar && instruction->destinations[0] != REGISTER_SINK)
            planned->simd_function = simd_function(plan->program, instruction);
        return planned->scalar != NULL;
    }
    switch (instruction->opcode) {
    case OP_CALL:
        return prepare_call(plan, pc);
    case OP_REDUX:
        return (planned->atomic = scalar_atomic(instruction)) != NULL;
    case OP_TEX:
        return type_size(instruction->type) == 4 && instruction->vector == 4;
    default:
        return opcode_has(instruction->opcode, OPCODE_ACCESSES) ? prepare_access(plan, pc)
                                                                : instruction->opcode != OP_UNKNOWN;
    }
}

// An atomic can be put off only if nothing needs its result.
static void find_deferrable(Plan *plan) {
    const Program *program = plan->program;
    const Instruction *code = program->instructions.items;
    bool *is_read = alloc_zeroed(program->registers.count, sizeof *is_read);
    for (size_t pc = 0; pc < program->instructions.count; pc++)
        for (uint32_t i = 0; i < code[pc].source_count; i++)
            is_read[code[pc].sources[i]] = true;
    is_read[REGISTER_SINK] = false;
    for (size_t pc = 0; pc < program->instructions.count; pc++) {
        bool is_needed = code[pc].opcode == OP_ATOM &&
                         (is_read[code[pc].destinations[0]] || code[pc].source_count > 2);
        plan->instructions[pc].can_be_deferred =
            !is_needed && !(plan->dataflow.facts[pc] & (FACT_POLLS | FACT_STEERS_LOOP));
    }
    free(is_read);
}

static void apply_dataflow(Plan *plan) {
    plan->dataflow = dataflow_analyze(plan->program);
    plan->unset_registers = unset_registers_find(plan->program);
    plan->unset_fragments = unset_fragments_find(plan->program);
    // An unset register is undefined without any load, so then every instruction must keep tags.
    bool may_skip_tags = plan->unset_fragments.count == 0;
    for (uint32_t pc = 0; pc < plan->program->instructions.count; pc++) {
        PlannedInstruction *planned = &plan->instructions[pc];
        planned->facts = plan->dataflow.facts[pc];
        planned->poll_index = planned->facts & FACT_POLLS ? plan->poll_count++ : PTX_NONE;
        planned->is_plain_simd =
            may_skip_tags && planned->simd_function && !(planned->facts & FACT_TAINTED) &&
            plan->program->instructions.items[pc].guard == PTX_NONE &&
            !opcode_has(plan->program->instructions.items[pc].opcode, OPCODE_MARKED);
    }
}

Plan *plan_new(PtxModule *const *modules, size_t module_count, const PtxFunction *kernel,
               Error *error) {
    Program *program = program_link(modules, module_count, kernel, error);
    if (!program)
        return NULL;
    Plan *plan = alloc_zeroed(1, sizeof *plan);
    plan->program = program;
    plan->instructions = alloc_zeroed(program->instructions.count, sizeof *plan->instructions);
    for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
        if (!prepare(plan, pc)) {
            unsupported_refuse(program, pc, error);
            plan_free(plan);
            return NULL;
        }
    }
    apply_dataflow(plan);
    find_deferrable(plan);
    return plan;
}

void plan_free(Plan *plan) {
    machine_code_free(plan->machine_code);
    program_free(plan->program);
    free(plan->instructions);
    free(plan->accesses.items);
    free(plan->invariants.items);
    free(plan->steps.items);
    free(plan->first_steps);
    free(plan->unset_fragments.items);
    free(plan->unset_registers.items);
    free((void *)plan->local_declarations);
    dataflow_free(&plan->dataflow);
    free(plan);
}
