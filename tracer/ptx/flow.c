// Cuts a routine into basic blocks, and finds where the two sides of each branch reconverge.
//
// That place is the branch's immediate post-dominator, with one exception. An early `return` would
// put it at the function's end for every branch around it, though the lanes that stay reconverge
// much sooner. So early returns are left out of the graph, except for the branch that makes them.
#include "tracer/ptx/decoder.h"

#include <stdlib.h>

typedef struct {
    uint32_t first, last; // instructions
    uint32_t successors[2];
    uint32_t early_return; // a successor that is left out for now, or PTX_NONE
    uint32_t order;        // in a post-order walk backwards from the end; 0 if not reached
    uint32_t dominator;    // the immediate post-dominator
    LIST(uint32_t) predecessors;
} FlowNode;

typedef struct {
    Instruction *code;
    FlowNode *nodes; // the last stands for the routine's end
    uint32_t end;
    uint32_t *by_order; // from 1
    uint32_t reached;
} FlowGraph;

static void mark_basic_blocks(Instruction *code, const Routine *routine) {
    code[routine->entry].flags |= FLAG_STARTS_BASIC_BLOCK;
    for (uint32_t pc = routine->entry; pc < routine->end; pc++) {
        if (code[pc].opcode == OP_BRA)
            code[code[pc].target].flags |= FLAG_STARTS_BASIC_BLOCK;
        if (opcode_has(code[pc].opcode, OPCODE_CONTROL) && pc + 1 < routine->end)
            code[pc + 1].flags |= FLAG_STARTS_BASIC_BLOCK;
    }
    for (uint32_t pc = routine->end; pc-- > routine->entry;) {
        bool is_last = pc + 1 == routine->end || code[pc + 1].flags & FLAG_STARTS_BASIC_BLOCK;
        code[pc].basic_block_length = is_last ? 1 : code[pc + 1].basic_block_length + 1;
    }
}

// A function may still have its result to pass back.
static void mark_returning(Instruction *code, const Routine *routine) {
    for (uint32_t pc = routine->end; pc-- > routine->entry;) {
        Instruction *here = &code[pc];
        bool is_idle = opcode_has(here->opcode, OPCODE_SCALAR) ||
                       (here->opcode == OP_ST && here->space == PTX_FRAME);
        uint32_t next = here->opcode == OP_BRA ? here->target : pc + 1;
        bool passes_on =
            (is_idle || here->opcode == OP_BRA) && code[next].flags & FLAG_ONLY_RETURNS;
        if (here->guard == PTX_NONE && (opcode_has(here->opcode, OPCODE_RETURNS) || passes_on))
            here->flags |= FLAG_ONLY_RETURNS;
    }
}

static uint32_t node_at(const FlowGraph *graph, uint32_t instruction) {
    uint32_t low = 0, high = graph->end;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(graph->nodes[middle].first <= instruction ? &low : &high) = middle;
    }
    return low;
}

static void connect(FlowGraph *graph, uint32_t from, uint32_t to) {
    FlowNode *node = &graph->nodes[from];
    node->successors[node->successors[0] != PTX_NONE] = to;
    *LIST_ADD(graph->nodes[to].predecessors) = from;
}

static bool only_returns(const FlowGraph *graph, uint32_t node) {
    return node == graph->end || graph->code[graph->nodes[node].first].flags & FLAG_ONLY_RETURNS;
}

static void connect_node(FlowGraph *graph, uint32_t index, bool with_early_returns) {
    FlowNode *node = &graph->nodes[index];
    const Instruction *last = &graph->code[node->last];
    uint32_t jump = last->opcode == OP_BRA                     ? node_at(graph, last->target)
                    : opcode_has(last->opcode, OPCODE_RETURNS) ? graph->end
                                                               : index + 1;
    if (last->guard == PTX_NONE || jump == index + 1) {
        connect(graph, index, jump);
    } else if (with_early_returns || only_returns(graph, jump) == only_returns(graph, index + 1)) {
        connect(graph, index, jump);
        connect(graph, index, index + 1);
    } else {
        node->early_return = only_returns(graph, jump) ? jump : index + 1;
        connect(graph, index, only_returns(graph, jump) ? index + 1 : jump);
    }
}

static void number_nodes(FlowGraph *graph) {
    uint32_t *stack = alloc_zeroed(graph->end + 1, sizeof *stack);
    uint32_t *visited = alloc_zeroed(graph->end + 1, sizeof *visited); // predecessors, plus 1
    for (uint32_t i = 0; i <= graph->end; i++)
        graph->nodes[i].order = 0;
    graph->reached = 0;
    stack[0] = graph->end;
    visited[graph->end] = 1;
    for (uint32_t depth = 1; depth > 0;) {
        uint32_t top = stack[depth - 1];
        FlowNode *node = &graph->nodes[top];
        if (visited[top] > node->predecessors.count) {
            node->order = ++graph->reached;
            graph->by_order[node->order] = top;
            depth--;
            continue;
        }
        uint32_t next = node->predecessors.items[visited[top]++ - 1];
        if (!visited[next]) {
            visited[next] = 1;
            stack[depth++] = next;
        }
    }
    free(stack);
    free(visited);
}

// If every exit of a loop is an early return, one of them is put back in the graph: its last test
// if possible, else its first. A loop with no exit gets one at its backward branch.
static bool reconnect_a_loop(FlowGraph *graph) {
    uint32_t best = PTX_NONE, best_rank = 0;
    for (uint32_t i = 0; i < graph->end; i++) {
        const FlowNode *node = &graph->nodes[i];
        if (node->order || node->successors[1] != PTX_NONE)
            continue;
        uint32_t rank = 2U * (node->early_return != PTX_NONE) + (node->successors[0] <= i);
        if (rank > best_rank || (rank == best_rank && rank % 2)) {
            best = i;
            best_rank = rank;
        }
    }
    if (best == PTX_NONE)
        return false;
    uint32_t way_out = graph->nodes[best].early_return;
    connect(graph, best, way_out == PTX_NONE ? graph->end : way_out);
    return true;
}

static uint32_t common_dominator(const FlowGraph *graph, uint32_t left, uint32_t right) {
    while (left != right) {
        if (graph->nodes[left].order < graph->nodes[right].order)
            left = graph->nodes[left].dominator;
        else
            right = graph->nodes[right].dominator;
    }
    return left;
}

// The iterative method of Cooper, Harvey and Kennedy, on the reversed graph.
static void find_dominators(FlowGraph *graph) {
    graph->nodes[graph->end].dominator = graph->end;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t order = graph->reached - 1; order > 0; order--) {
            FlowNode *node = &graph->nodes[graph->by_order[order]];
            uint32_t found = PTX_NONE;
            for (int i = 0; i < 2; i++) {
                uint32_t next = node->successors[i];
                if (next != PTX_NONE && graph->nodes[next].dominator != PTX_NONE)
                    found = found == PTX_NONE ? next : common_dominator(graph, found, next);
            }
            changed |= found != node->dominator;
            node->dominator = found;
        }
    }
}

static FlowGraph graph_new(Instruction *code, const Routine *routine) {
    FlowGraph graph = {.code = code};
    for (uint32_t pc = routine->entry; pc < routine->end; pc += code[pc].basic_block_length)
        graph.end++;
    graph.nodes = alloc_zeroed(graph.end + 1, sizeof *graph.nodes);
    graph.by_order = alloc_zeroed(graph.end + 2, sizeof *graph.by_order);
    for (uint32_t i = 0, pc = routine->entry; i <= graph.end; i++) {
        uint32_t length = i < graph.end ? code[pc].basic_block_length : 1;
        graph.nodes[i] =
            (FlowNode){pc, pc + length - 1, {PTX_NONE, PTX_NONE}, PTX_NONE, .dominator = PTX_NONE};
        pc += length;
    }
    return graph;
}

static void mark_reconvergence(Instruction *code, const Routine *routine, bool with_early_returns) {
    FlowGraph graph = graph_new(code, routine);
    for (uint32_t i = 0; i < graph.end; i++)
        connect_node(&graph, i, with_early_returns);
    do
        number_nodes(&graph);
    while (graph.reached <= graph.end && reconnect_a_loop(&graph));
    find_dominators(&graph);
    for (uint32_t i = 0; i < graph.end; i++) {
        const FlowNode *node = &graph.nodes[i];
        if (node->early_return == PTX_NONE && node->dominator < graph.end)
            code[node->last].reconvergence_pc = graph.nodes[node->dominator].first;
    }
    for (uint32_t i = 0; i <= graph.end; i++)
        free(graph.nodes[i].predecessors.items);
    free(graph.nodes);
    free(graph.by_order);
}

void flow_analyze(Program *program, const Routine *routine) {
    Instruction *code = program->instructions.items;
    mark_basic_blocks(code, routine);
    mark_returning(code, routine);
    mark_reconvergence(code, routine, true);
    mark_reconvergence(code, routine, false);
}
