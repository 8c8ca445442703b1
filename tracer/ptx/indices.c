#include "tracer/ptx/indices.h"

#include "tracer/ptx/value_graph.h"

#include <stdlib.h>

static const uint8_t SPECIAL_SOURCES[SPECIAL_COUNT] = {
    [SPECIAL_TID_X] = INDEX_THREAD_X,     [SPECIAL_TID_Y] = INDEX_THREAD_Y,
    [SPECIAL_CTAID_X] = INDEX_BLOCK_X,    [SPECIAL_CTAID_Y] = INDEX_BLOCK_Y,
    [SPECIAL_NCTAID_X] = INDEX_GRID_SIZE, [SPECIAL_NCTAID_Y] = INDEX_GRID_SIZE,
};

// Returns whether it changed a node.
static bool propagate(const ValueGraph *graph, uint32_t pc, uint8_t *nodes) {
    bool is_argument = graph->program->instructions.items[pc].space == PTX_PARAM, changed = false;
    ValueStep steps[MAX_DESTINATIONS];
    for (uint32_t i = value_graph_steps(graph, pc, steps); i-- > 0;) {
        uint8_t sources = steps[i].source_count == 0 && !is_argument ? INDEX_UNKNOWN : 0;
        for (uint32_t j = 0; j < steps[i].source_count; j++)
            sources |= nodes[steps[i].sources[j]];
        changed |= (sources & ~nodes[steps[i].target]) != 0;
        nodes[steps[i].target] |= sources;
    }
    return changed;
}

Indices indices_find(const Program *program) {
    ValueGraph graph = value_graph_new(program);
    uint8_t *nodes = alloc_zeroed(graph.node_count, 1);
    for (uint32_t reg = 0; reg < program->registers.count; reg++)
        if (program->registers.items[reg].kind == REGISTER_SPECIAL)
            nodes[reg] = SPECIAL_SOURCES[program->registers.items[reg].value];
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = 0; pc < program->instructions.count; pc++)
            changed |= propagate(&graph, pc, nodes);
    }
    Indices indices = {.addresses = alloc_zeroed(program->instructions.count, 1)};
    for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
        const Instruction *instruction = &program->instructions.items[pc];
        if (opcode_has(instruction->opcode, OPCODE_ACCESSES))
            indices.addresses[pc] = nodes[instruction->sources[0]];
        if (instruction->guard != PTX_NONE)
            indices.guards |= nodes[instruction->guard];
    }
    free(nodes);
    value_graph_free(&graph);
    return indices;
}

bool indices_omit_block(const Indices *indices, const Program *program, uint32_t pc,
                        uint32_t blocks_across, uint32_t blocks_down) {
    uint32_t address = indices->addresses[pc], used = address | indices->guards;
    if (program->instructions.items[pc].opcode != OP_ST || address & INDEX_UNKNOWN)
        return false;
    return (blocks_across > 1 && address & INDEX_THREAD_X && !(used & INDEX_BLOCK_X)) ||
           (blocks_down > 1 && address & INDEX_THREAD_Y && !(used & INDEX_BLOCK_Y));
}
