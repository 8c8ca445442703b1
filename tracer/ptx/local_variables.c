// Finds the separate variables in a routine's depot, and tags the pointers to each.
//
// Both compilers declare one .local array, the depot, for all of a function's variables. They keep
// its address in %SPL, and its generic address in %SP. A variable's address is always made by
// adding the offset of its start to one of those two, so these additions show where each starts.
#include "tracer/ptx/decoder.h"
#include "tracer/ptx/local_pointer.h"

#include <string.h>

static uint32_t named_register(Decoder *decoder, const char *name) {
    return operand_register(decoder, (PtxToken){TOKEN_NAME, name, strlen(name)});
}

// Whether the instruction adds a constant to that register.
static bool adds_to(const Program *program, const Instruction *add, uint32_t reg, uint64_t *value) {
    if (add->opcode != OP_ADD || add->sources[0] != reg || type_size(add->type) != 8)
        return false;
    const Register *added = &program->registers.items[add->sources[1]];
    *value = added->value;
    return added->kind == REGISTER_CONSTANT;
}

// Returns the variable's tag. The routine's variables are those from `first` on.
static uint64_t find_or_add(Decoder *decoder, size_t first, LocalVariable added) {
    Program *program = decoder->program;
    for (size_t i = first; i < program->locals.count; i++)
        if (program->locals.items[i].start == added.start)
            return i + 1;
    for (size_t i = first; i < program->locals.count; i++) {
        LocalVariable *other = &program->locals.items[i];
        if (other->start < added.start && other->end > added.start)
            other->end = added.start;
        if (other->start > added.start && other->start < added.end)
            added.end = other->start;
    }
    *LIST_ADD(program->locals) = added;
    return program->locals.count;
}

void local_variables_tag(Decoder *decoder, const Routine *routine) {
    Program *program = decoder->program;
    if (routine->local_end == 0 || locations_in_library(decoder->function))
        return;
    uint32_t local = named_register(decoder, "%SPL"), generic = named_register(decoder, "%SP");
    uint64_t depot = routine->local_end, offset = 0;
    size_t first = program->locals.count;
    for (uint32_t pc = routine->entry; pc < routine->end; pc++) {
        Instruction *add = &program->instructions.items[pc];
        if (add->destinations[0] == local && adds_to(program, add, REGISTER_FRAME, &offset))
            depot = offset;
        bool takes_address =
            adds_to(program, add, local, &offset) || adds_to(program, add, generic, &offset);
        if (!takes_address || depot >= routine->local_end || offset >= routine->local_end - depot)
            continue;
        if (program->locals.count == LIMIT_LOCAL_VARIABLES) {
            program->has_untagged_locals = true;
            return;
        }
        uint64_t tag = find_or_add(decoder, first,
                                   (LocalVariable){decoder->routine, (uint32_t)(depot + offset),
                                                   routine->local_end, (uint32_t)offset});
        add->sources[1] =
            link_constant(decoder->linker, TYPE_B64, offset + (tag << LOCAL_VARIABLE_SHIFT));
    }
}
