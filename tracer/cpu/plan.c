#include "tracer/cpu/plan.h"

#include "tracer/base/file.h"
#include "tracer/base/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_dynamic_parallelism(const char *function) {
    return text_starts_with(function, "__cudaCDP") ||
           text_starts_with(function, "cudaLaunchDevice") ||
           text_starts_with(function, "cudaGetParameterBuffer");
}

static char *describe_lack(const Program *program, uint32_t pc) {
    const Instruction *instruction = &program->instructions.items[pc];
    if (instruction->opcode != OP_CALL) {
        char *text = program_text(program, pc);
        char *lack =
            text_format("uses the PTX instruction `%s`, which warpreel's CPU engine lacks", text);
        free(text);
        return lack;
    }
    const char *external = program->calls.items[instruction->target].external;
    if (is_dynamic_parallelism(external))
        return alloc_string("launches a kernel from device code. warpreel does not support dynamic "
                            "parallelism: launch it from the host");
    char *name = ptx_demangle(external);
    char *lack = text_format("calls %s, which no source file defines and warpreel lacks", name);
    free(name);
    return lack;
}

static bool refuse(const Program *program, uint32_t pc, Error *error) {
    PtxLocation location = program->sites.items[pc].location;
    char *kernel = ptx_demangle(program->routines.items[0].function->name);
    char *lack = describe_lack(program, pc);
    error_set(error, "the kernel %s %s", kernel, lack);
    if (location.path)
        error_set(error, "%s:%u: %s", file_base_name(location.path), location.line, error->message);
    free(kernel);
    free(lack);
    return false;
}

static bool prepare_call(Plan *plan, uint32_t pc) {
    const Program *program = plan->program;
    const CallInfo *call = &program->calls.items[program->instructions.items[pc].target];
    if (!call->external)
        return true;
    plan->prepared[pc].library = library_find(call->external);
    return plan->prepared[pc].library && call->arguments.count <= MAX_LIBRARY_ARGUMENTS &&
           call->results.count <= 1;
}

static bool prepare_access(Plan *plan, uint32_t pc) {
    const Instruction *access = &plan->program->instructions.items[pc];
    const Register *base = &plan->program->registers.items[access->sources[0]];
    PlannedInstruction *prepared = &plan->prepared[pc];
    if (access->space == PTX_PARAM && access->opcode == OP_LD && base->kind == REGISTER_CONSTANT) {
        uint64_t size = plan->program->routines.items[0].function->parameter_bytes;
        uint64_t start = base->value + access->offset;
        if (start <= size && instruction_width(access) <= size - start)
            prepared->facts |= FACT_READS_PARAMETER;
    }
    if (access->space == PTX_GENERIC || access->space == PTX_GLOBAL ||
        access->space == PTX_SHARED) {
        prepared->access = (uint32_t)plan->accesses.count;
        *LIST_ADD(plan->accesses) = pc;
        plan->stores_bytes |= access->opcode != OP_LD && instruction_width(access) < 4;
    }
    if (access->opcode == OP_ATOM || access->opcode == OP_RED)
        return (prepared->atomic = scalar_atomic(access)) != NULL;
    return access->type > TYPE_PRED;
}

static bool prepare(Plan *plan, uint32_t pc) {
    const Instruction *instruction = &plan->program->instructions.items[pc];
    PlannedInstruction *prepared = &plan->prepared[pc];
    if (instruction->opcode <= OP_LAST_SCALAR) {
        prepared->scalar = scalar_function(instruction);
        if (prepared->scalar && instruction->destinations[0] != REGISTER_SINK)
            prepared->simd_function = simd_function(plan->program, instruction);
        return prepared->scalar != NULL;
    }
    if (instruction->opcode >= OP_LD && instruction->opcode <= OP_RED)
        return prepare_access(plan, pc);
    switch (instruction->opcode) {
    case OP_CALL:
        return prepare_call(plan, pc);
    case OP_REDUX:
        return (prepared->atomic = scalar_atomic(instruction)) != NULL;
    case OP_TEX:
        return type_size(instruction->type) == 4 && instruction->vector == 4;
    default:
        return instruction->opcode != OP_UNKNOWN;
    }
}

static void mark_polls_and_rejoins(Plan *plan) {
    for (uint32_t pc = 0; pc < plan->program->instructions.count; pc++) {
        const Instruction *instruction = &plan->program->instructions.items[pc];
        PlannedInstruction *prepared = &plan->prepared[pc];
        bool rereads =
            instruction->opcode == OP_ATOM ||
            (instruction->opcode == OP_LD && instruction->flags & (FLAG_VOLATILE | FLAG_STRONG));
        prepared->poll =
            rereads && prepared->facts & FACT_FEEDS_LOOP_BRANCH ? plan->poll_count++ : PTX_NONE;
        if (instruction->opcode == OP_BRA && instruction->reconvergence_pc != PTX_NONE)
            plan->prepared[instruction->reconvergence_pc].facts |= FACT_RECONVERGES;
        if (instruction->opcode == OP_CALL ||
            (instruction->opcode >= OP_FIRST_CONTROL && instruction->opcode < OP_BRA &&
             instruction->guard != PTX_NONE))
            plan->prepared[pc + 1].facts |= FACT_RECONVERGES;
    }
}

Plan *plan_new(PtxModule *const *modules, size_t module_count, const PtxFunction *kernel,
               Error *error) {
    Program *program = program_link(modules, module_count, kernel, error);
    if (!program)
        return NULL;
    Plan *plan = alloc_zeroed(1, sizeof *plan);
    plan->program = program;
    plan->prepared = alloc_zeroed(program->instructions.count, sizeof *plan->prepared);
    for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
        if (!prepare(plan, pc)) {
            refuse(program, pc, error);
            plan_free(plan);
            return NULL;
        }
    }
    dataflow_analyze(plan);
    mark_polls_and_rejoins(plan);
    return plan;
}

void plan_free(Plan *plan) {
    program_free(plan->program);
    free(plan->prepared);
    free(plan->accesses.items);
    free(plan->control_registers.items);
    map_free(&plan->causes);
    free(plan);
}
