#include "tracer/ptx/active_mask.h"

#include "tracer/base/numbers.h"
#include "tracer/ptx/dataflow.h"
#include "tracer/ptx/values.h"

#include <stdlib.h>

// A copy from one place to another. A place is a register, a slot, or an argument or result.
typedef struct {
    uint64_t from, to;
} Copy;

typedef LIST(Copy) Copies;

static uint64_t frame_place(uint32_t routine, uint64_t offset) {
    return (uint64_t)(routine + 1) << 32 | offset;
}

// A caller's argument or result is the same place as its callee's. A store is for the next call,
// and a load is from the last one.
static uint64_t parameter_place(const Program *program, uint32_t pc) {
    const Instruction *code = program->instructions.items, *access = &code[pc];
    uint32_t own = program->sites.items[pc].routine, call_pc = pc;
    const Routine *routine = &program->routines.items[own];
    bool is_argument = access->opcode == OP_ST;
    while (call_pc >= routine->entry && call_pc < routine->end && code[call_pc].opcode != OP_CALL)
        call_pc += is_argument ? 1 : UINT32_MAX;
    if (access->offset < routine->local_end || call_pc < routine->entry || call_pc >= routine->end)
        return frame_place(own, access->offset);
    const CallInfo *call = &program->calls.items[code[call_pc].target];
    if (call->routine == PTX_NONE)
        return frame_place(own, access->offset);
    const PtxFunction *callee = program->routines.items[call->routine].function;
    const FrameSlot *slots = is_argument ? call->arguments.items : call->results.items;
    const PtxVariable *declared = is_argument ? callee->parameters.items : callee->results.items;
    size_t count = is_argument ? smaller(call->arguments.count, callee->parameters.count)
                               : smaller(call->results.count, callee->results.count);
    for (size_t i = 0; i < count; i++)
        if (access->offset - slots[i].offset < slots[i].size)
            return frame_place(call->routine,
                               declared[i].address + access->offset - slots[i].offset);
    return frame_place(own, access->offset);
}

// Returns false if the instruction is no copy.
static bool find_copy(const Values *values, uint32_t pc, Copy *copy) {
    const Instruction *instruction = &values->code[pc];
    *copy = (Copy){instruction->sources[0], instruction->destinations[0]};
    if (!opcode_has(instruction->opcode, OPCODE_ACCESSES))
        return opcode_has(instruction->opcode, OPCODE_COPIES);
    uint64_t place =
        instruction->space == PTX_FRAME ? parameter_place(values->program, pc) : values->slots[pc];
    if (instruction->opcode == OP_ST)
        *copy = (Copy){instruction->sources[1], place};
    else
        copy->from = place;
    return place != PTX_NONE;
}

// Adds the places that copies lead to from those in the set.
static void spread(const Copies *copies, Map *set) {
    for (size_t before = 0; before != set->count;) {
        before = set->count;
        for (size_t i = 0; i < copies->count; i++)
            if (map_find(set, copies->items[i].from))
                map_insert(set, copies->items[i].to);
    }
}

static uint32_t member_mask(const Instruction *collective) {
    return collective->sources[collective->source_count - 1];
}

// Whether the result is a subset of the member mask.
static bool gives_lanes(const Instruction *instruction) {
    return instruction->mode == MODE_BALLOT || instruction->opcode == OP_MATCH;
}

// Whether any bit of the mask, or of a ballot among its lanes, is looked at: counting is not that.
static bool is_inspected(const Values *values, const Copies *copies, uint32_t mask) {
    Map subsets = {0};
    map_insert(&subsets, mask);
    bool found = false;
    for (size_t before = 0; before != subsets.count && !found;) {
        spread(copies, &subsets);
        before = subsets.count;
        for (const Instruction *user = values->code; user < values->code + values->count; user++) {
            if (gives_lanes(user) && map_find(&subsets, member_mask(user)))
                map_insert(&subsets, user->destinations[0]);
            bool computes = opcode_has(user->opcode, OPCODE_SCALAR) &&
                            !opcode_has(user->opcode, OPCODE_COPIES) && user->opcode != OP_POPC;
            for (uint32_t i = 0; computes && i < user->source_count; i++)
                found |= map_find(&subsets, user->sources[i]) != NULL;
        }
    }
    map_free(&subsets);
    return found;
}

// Votes for any or all, and matches, are commonly right for whatever lanes come.
static bool depends_on_members(const Instruction *instruction) {
    return instruction->opcode == OP_SHFL || instruction->opcode == OP_REDUX ||
           instruction->mode == MODE_BALLOT;
}

void active_mask_add_facts(const Program *program, uint32_t *facts) {
    const Instruction *code = program->instructions.items;
    uint32_t first = 0;
    while (first < program->instructions.count && code[first].opcode != OP_ACTIVEMASK)
        first++;
    if (first == program->instructions.count)
        return;
    Values values = values_new(program);
    Copies copies = {0};
    Copy copy;
    for (uint32_t pc = 0; pc < values.count; pc++)
        if (find_copy(&values, pc, &copy))
            *LIST_ADD(copies) = copy;
    Map trusted = {0};
    for (uint32_t pc = first; pc < values.count; pc++) {
        if (code[pc].opcode == OP_ACTIVEMASK &&
            !is_inspected(&values, &copies, code[pc].destinations[0])) {
            facts[pc] |= FACT_TRUSTS_ACTIVE_MASK;
            map_insert(&trusted, code[pc].destinations[0]);
        }
    }
    spread(&copies, &trusted);
    for (uint32_t pc = 0; pc < values.count; pc++)
        if (depends_on_members(&code[pc]) && map_find(&trusted, member_mask(&code[pc])))
            facts[pc] |= FACT_TRUSTS_ACTIVE_MASK;
    map_free(&trusted);
    free(copies.items);
    values_free(&values);
}
