// Follows origins through the registers, local memory and calls of a block's threads.
#ifndef WARPREEL_TRACE_PROVENANCE_H
#define WARPREEL_TRACE_PROVENANCE_H

#include "tracer/base/map.h"
#include "tracer/ptx/program.h"
#include "tracer/trace/origins.h"

typedef struct {
    uint32_t call;    // the instruction
    uint32_t routine; // that it entered, or PTX_NONE until it has
    uint32_t *saved;  // that routine's nodes, if this thread was in it already
} OpenCall;

typedef struct {
    uint64_t frame;
    LIST(OpenCall) calls;
} ThreadStack;

typedef struct {
    const Program *program;
    Origins origins;
    uint32_t warp_count;
    uint32_t *nodes; // by warp, register and lane
    ThreadStack *stacks;
    Map local; // by thread and word of local memory
} Provenance;

Provenance provenance_new(const Program *program, uint32_t warp_count, ReelBlock *block);
void provenance_free(Provenance *provenance);

// A register's 32 nodes.
static inline uint32_t *provenance_register(const Provenance *provenance, uint32_t warp,
                                            uint32_t reg) {
    return &provenance
                ->nodes[((size_t)warp * provenance->program->registers.count + reg) * WARP_SIZE];
}

// The lanes start a basic block at `pc`.
void provenance_enter(Provenance *provenance, uint32_t warp, uint32_t pc, uint32_t mask);
// They execute an instruction that makes no access and no shuffle. For a selp whose outcome is
// known, `taken_mask` points to the lanes that take its first source.
void provenance_pass(Provenance *provenance, uint32_t warp, uint32_t pc, uint32_t mask,
                     const uint32_t *taken_mask);
// They load or store local memory.
void provenance_local(Provenance *provenance, uint32_t warp, uint32_t pc, uint32_t mask,
                      const uint64_t *addresses);

#endif
