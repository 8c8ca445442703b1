#include "tracer/ptx/value_graph.h"

#include "tracer/base/map.h"

#include <stdlib.h>
#include <string.h>

// A place in a routine's frame.
typedef struct {
    uint32_t routine;
    uint64_t offset;
} FramePlace;

static const FramePlace NOWHERE = {PTX_NONE, 0};

// An argument is stored before its call, and a result is loaded after it. Returns the callee's
// place for that slot.
static FramePlace place_in_callee(const Program *program, uint32_t pc) {
    const Instruction *code = program->instructions.items, *access = &code[pc];
    const Routine *caller = &program->routines.items[program->sites.items[pc].routine];
    bool is_argument = access->opcode == OP_ST;
    while (pc >= caller->entry && pc < caller->end && code[pc].opcode != OP_CALL)
        pc = is_argument ? pc + 1 : pc - 1;
    if (pc < caller->entry || pc >= caller->end)
        return NOWHERE;
    const CallInfo *call = &program->calls.items[code[pc].target];
    if (call->routine == PTX_NONE)
        return NOWHERE;
    const PtxFunction *callee = program->routines.items[call->routine].function;
    const FrameSlot *slots = is_argument ? call->arguments.items : call->results.items;
    const PtxVariable *formals = is_argument ? callee->parameters.items : callee->results.items;
    size_t count = is_argument ? call->arguments.count : call->results.count;
    size_t formal_count = is_argument ? callee->parameters.count : callee->results.count;
    for (size_t i = 0; i < count && i < formal_count; i++)
        if (access->offset - slots[i].offset < slots[i].size)
            return (FramePlace){call->routine,
                                formals[i].address + access->offset - slots[i].offset};
    return NOWHERE;
}

static bool has_address_taken(const Program *program, FramePlace place) {
    for (size_t i = 0; i < program->locals.count; i++) {
        const LocalVariable *variable = &program->locals.items[i];
        if (variable->routine == place.routine && place.offset >= variable->start &&
            place.offset < variable->end)
            return true;
    }
    return false;
}

// Unoptimized code starts by making a generic pointer to its depot, and finds variables from that.
static FramePlace place_in_depot(const Program *program, uint32_t pc) {
    uint32_t routine = program->sites.items[pc].routine;
    const Instruction *start = &program->instructions.items[program->routines.items[routine].entry];
    const Instruction *access = &program->instructions.items[pc];
    if (start[0].opcode != OP_ADD || start[0].sources[0] != REGISTER_FRAME ||
        start[1].opcode != OP_CVTA || start[1].destinations[0] != access->sources[0])
        return NOWHERE;
    FramePlace place = {routine,
                        program->registers.items[start->sources[1]].value + access->offset};
    return has_address_taken(program, place) ? NOWHERE : place;
}

static FramePlace place_of(const Program *program, uint32_t pc) {
    const Instruction *access = &program->instructions.items[pc];
    if ((access->opcode != OP_LD && access->opcode != OP_ST) || access->vector != 1)
        return NOWHERE;
    if (access->space != PTX_FRAME || access->sources[0] != REGISTER_FRAME)
        return place_in_depot(program, pc);
    uint32_t routine = program->sites.items[pc].routine;
    const PtxFunction *function = program->routines.items[routine].function;
    bool is_own = !function->is_kernel && access->offset < function->parameter_bytes;
    return is_own ? (FramePlace){routine, access->offset} : place_in_callee(program, pc);
}

ValueGraph value_graph_new(const Program *program) {
    ValueGraph graph = {program, (uint32_t)program->registers.count,
                        alloc_zeroed(program->instructions.count, sizeof(uint32_t))};
    Map nodes = {0};
    for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
        FramePlace place = place_of(program, pc);
        graph.places[pc] = PTX_NONE;
        if (place.routine == PTX_NONE)
            continue;
        uint64_t *node = map_insert(&nodes, hash_word(hash_word(1, place.routine), place.offset));
        if (*node == 0)
            *node = graph.node_count++;
        graph.places[pc] = (uint32_t)*node;
    }
    map_free(&nodes);
    return graph;
}

void value_graph_free(ValueGraph *graph) {
    free(graph->places);
}

uint32_t value_graph_steps(const ValueGraph *graph, uint32_t pc, ValueStep *steps) {
    const Instruction *instruction = &graph->program->instructions.items[pc];
    const uint32_t *place = &graph->places[pc];
    Opcode opcode = instruction->opcode;
    if (*place != PTX_NONE) {
        steps[0] = opcode == OP_ST ? (ValueStep){*place, &instruction->sources[1], 1, true}
                                   : (ValueStep){instruction->destinations[0], place, 1, true};
        return 1;
    }
    uint32_t count = opcode == OP_SELP                   ? 2
                     : opcode_has(opcode, OPCODE_SCALAR) ? instruction->source_count
                                                         : 0;
    bool is_copy = opcode == OP_SELP || opcode == OP_CVTA || opcode_has(opcode, OPCODE_COPIES);
    for (uint32_t i = 0; i < instruction->destination_count; i++)
        steps[i] = (ValueStep){instruction->destinations[i], instruction->sources, count, is_copy};
    return instruction->destination_count;
}

bool loads_parameter(const Program *program, uint32_t pc, uint64_t *offset) {
    const Instruction *load = &program->instructions.items[pc];
    if (load->opcode != OP_LD || load->space != PTX_PARAM)
        return false;
    const Register *base = &program->registers.items[load->sources[0]];
    uint64_t size = program->routines.items[0].function->parameter_bytes;
    *offset = base->value + load->offset;
    return base->kind == REGISTER_CONSTANT && *offset <= size &&
           instruction_width(load) <= size - *offset;
}

// What a node may be besides an origin: not known yet, no seeded pointer, or more than one thing.
enum { UNSET = ORIGIN_NONE - 3, PLAIN, MIXED };

static uint8_t either(uint8_t one, uint8_t other) {
    return one == UNSET ? other : other == UNSET || one == other ? one : MIXED;
}

// Only adding a number to a pointer, or aligning it, leaves a pointer to the same thing.
static uint8_t origin_of_step(const Instruction *instruction, ValueStep step,
                              const uint8_t *nodes) {
    uint8_t origin = step.is_copy && step.source_count ? UNSET : PLAIN;
    Opcode opcode = instruction->opcode;
    for (uint32_t i = 0; i < step.source_count; i++) {
        uint8_t source = nodes[step.sources[i]];
        bool may_be_pointer = opcode == OP_ADD || opcode == OP_AND || opcode == OP_OR ||
                              (opcode == OP_SUB && i == 0) || (opcode == OP_MAD && i == 2);
        if (step.is_copy)
            origin = either(origin, source);
        else if (source == UNSET)
            return UNSET;
        else if (source != PLAIN)
            origin = origin == PLAIN && may_be_pointer ? source : MIXED;
    }
    return origin;
}

uint8_t *pointer_origins(const Program *program, const PointerSeed *seeds, size_t seed_count) {
    ValueGraph graph = value_graph_new(program);
    uint8_t *nodes = alloc_zeroed(graph.node_count, 1);
    memset(nodes, UNSET, graph.node_count);
    for (uint32_t reg = 0; reg < program->registers.count; reg++)
        if (program->registers.items[reg].kind != REGISTER_VARIABLE || reg == REGISTER_FRAME)
            nodes[reg] = PLAIN;
    for (size_t i = 0; i < seed_count; i++)
        nodes[seeds[i].reg] = seeds[i].origin;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
            const Instruction *instruction = &program->instructions.items[pc];
            ValueStep steps[MAX_DESTINATIONS];
            for (uint32_t i = value_graph_steps(&graph, pc, steps); i-- > 0;) {
                uint8_t *node = &nodes[steps[i].target], before = *node;
                bool is_seed = instruction->space == PTX_PARAM && before < UNSET;
                if (!is_seed)
                    *node = either(before, origin_of_step(instruction, steps[i], nodes));
                changed |= *node != before;
            }
        }
    }
    uint8_t *origins = alloc_zeroed(program->instructions.count, 1);
    for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
        const Instruction *access = &program->instructions.items[pc];
        bool is_known =
            opcode_has(access->opcode, OPCODE_ACCESSES) && nodes[access->sources[0]] < UNSET;
        origins[pc] = is_known ? nodes[access->sources[0]] : ORIGIN_NONE;
    }
    free(nodes);
    value_graph_free(&graph);
    return origins;
}
