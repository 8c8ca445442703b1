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

static char *describe_lack(const Program *program, uint32_t at) {
    const Instruction *instruction = &program->instructions.items[at];
    if (instruction->opcode != OP_CALL) {
        char *text = program_text(program, at);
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

static bool refuse(const Program *program, uint32_t at, Error *error) {
    PtxLocation location = program->sites.items[at].location;
    char *kernel = ptx_demangle(program->routines.items[0].function->name);
    char *lack = describe_lack(program, at);
    error_set(error, "the kernel %s %s", kernel, lack);
    if (location.path)
        error_set(error, "%s:%u: %s", file_base_name(location.path), location.line, error->message);
    free(kernel);
    free(lack);
    return false;
}

static bool prepare_call(Plan *plan, uint32_t at) {
    const Program *program = plan->program;
    const Call *call = &program->calls.items[program->instructions.items[at].target];
    if (!call->external)
        return true;
    plan->prepared[at].library = library_find(call->external);
    return plan->prepared[at].library && call->arguments.count <= MAX_LIBRARY_ARGUMENTS &&
           call->results.count <= 1;
}

static bool prepare_access(Plan *plan, uint32_t at) {
    const Instruction *access = &plan->program->instructions.items[at];
    const Register *base = &plan->program->registers.items[access->sources[0]];
    Prepared *prepared = &plan->prepared[at];
    if (access->space == PTX_PARAM && access->opcode == OP_LD && base->kind == REGISTER_CONSTANT) {
        uint64_t size = plan->program->routines.items[0].function->parameter_bytes;
        uint64_t start = base->value + access->offset;
        if (start <= size && instruction_width(access) <= size - start)
            prepared->roles |= ROLE_READS_PARAMETER;
    }
    if (access->space == PTX_GENERIC || access->space == PTX_GLOBAL ||
        access->space == PTX_SHARED) {
        prepared->access = (uint32_t)plan->accesses.count;
        *LIST_ADD(plan->accesses) = at;
        plan->stores_bytes |= access->opcode != OP_LD && instruction_width(access) < 4;
    }
    if (access->opcode == OP_ATOM || access->opcode == OP_RED)
        return (prepared->atomic = scalar_atomic(access)) != NULL;
    return access->type > TYPE_PRED;
}

static bool prepare(Plan *plan, uint32_t at) {
    const Instruction *instruction = &plan->program->instructions.items[at];
    Prepared *prepared = &plan->prepared[at];
    if (instruction->opcode <= OP_LAST_SCALAR) {
        prepared->scalar = scalar_function(instruction);
        if (prepared->scalar && instruction->destinations[0] != REGISTER_SINK)
            prepared->row_kernel = row_kernel(plan->program, instruction);
        return prepared->scalar != NULL;
    }
    if (instruction->opcode >= OP_LD && instruction->opcode <= OP_RED)
        return prepare_access(plan, at);
    switch (instruction->opcode) {
    case OP_CALL:
        return prepare_call(plan, at);
    case OP_REDUX:
        return (prepared->atomic = scalar_atomic(instruction)) != NULL;
    case OP_TEX:
        return type_size(instruction->type) == 4 && instruction->vector == 4;
    default:
        return instruction->opcode != OP_UNKNOWN;
    }
}

static void mark_polls_and_rejoins(Plan *plan) {
    for (uint32_t at = 0; at < plan->program->instructions.count; at++) {
        const Instruction *instruction = &plan->program->instructions.items[at];
        Prepared *prepared = &plan->prepared[at];
        bool rereads =
            instruction->opcode == OP_ATOM ||
            (instruction->opcode == OP_LD && instruction->flags & (FLAG_VOLATILE | FLAG_STRONG));
        prepared->poll =
            rereads && prepared->roles & ROLE_STEERS_LOOP ? plan->poll_count++ : PTX_NONE;
        if (instruction->opcode == OP_BRA && instruction->rejoin != PTX_NONE)
            plan->prepared[instruction->rejoin].roles |= ROLE_REJOINS;
        if (instruction->opcode == OP_CALL ||
            (instruction->opcode >= OP_FIRST_CONTROL && instruction->opcode < OP_BRA &&
             instruction->guard != PTX_NONE))
            plan->prepared[at + 1].roles |= ROLE_REJOINS;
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
    for (uint32_t at = 0; at < program->instructions.count; at++) {
        if (!prepare(plan, at)) {
            refuse(program, at, error);
            plan_free(plan);
            return NULL;
        }
    }
    roles_assign(plan);
    mark_polls_and_rejoins(plan);
    return plan;
}

void plan_free(Plan *plan) {
    program_free(plan->program);
    free(plan->prepared);
    free(plan->accesses.items);
    free(plan->steering.items);
    map_free(&plan->causes);
    free(plan);
}
