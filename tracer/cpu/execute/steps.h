// A kernel's basic blocks as the interpreter's loop takes them: for each instruction that has work
// to do, the quickest function that does it.
#ifndef WARPREEL_CPU_EXECUTE_STEPS_H
#define WARPREEL_CPU_EXECUTE_STEPS_H

#include "tracer/cpu/state/block.h"

// A basic block's last step has no function. Its `pc` is that of the control instruction that ends
// the basic block or, if there is none, of the next one.
typedef struct Step {
    SimdFunction simd; // or else:
    bool (*handler)(Warp *warp, uint32_t pc, uint32_t mask);
    uint32_t operands[4]; // of `simd`, as byte offsets in the warp's registers
    uint32_t pc;
    Opcode ending; // of the last step: the control instruction's opcode, or OP_UNKNOWN
} Step;

// Completes a plan, once the checkers have chosen what to watch.
void steps_prepare(Plan *plan);

#endif
