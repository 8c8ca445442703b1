// Where each value of a kernel comes from, found without running it and with no regard to order.
//
// A node is a register, or a place in a frame that works like one: an argument, a result, or a
// variable of unoptimized code whose address is never taken.
#ifndef WARPREEL_PTX_VALUE_GRAPH_H
#define WARPREEL_PTX_VALUE_GRAPH_H

#include "tracer/ptx/program.h"

typedef struct {
    const Program *program;
    uint32_t node_count; // the registers come first
    uint32_t *places;    // by pc: the node that a load or store accesses, or PTX_NONE
} ValueGraph;

// One step of the graph: an instruction sets a node from others.
typedef struct {
    uint32_t target;
    const uint32_t *sources;
    uint32_t source_count; // 0 when the value comes from elsewhere, such as memory
    bool is_copy;          // the value is one of the sources, as it is
} ValueStep;

ValueGraph value_graph_new(const Program *program);
void value_graph_free(ValueGraph *graph);
// Fills `steps`, which has room for MAX_DESTINATIONS, and returns how many the instruction has.
uint32_t value_graph_steps(const ValueGraph *graph, uint32_t pc, ValueStep *steps);
// Whether the instruction loads from the kernel's parameters at a constant offset, and if so which.
bool loads_parameter(const Program *program, uint32_t pc, uint64_t *offset);

enum { ORIGIN_NONE = UINT8_MAX };

// A register that holds a pointer whose origin, a small number, is known.
typedef struct {
    uint32_t reg;
    uint8_t origin;
} PointerSeed;

// Returns, by pc, the origin of the pointer that each access goes through. It is ORIGIN_NONE unless
// it is always the same one. The caller frees the result.
uint8_t *pointer_origins(const Program *program, const PointerSeed *seeds, size_t seed_count);

#endif
