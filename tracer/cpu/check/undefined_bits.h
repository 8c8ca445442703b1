// Which bits of a scalar instruction's results are undefined, given those of its sources. It is
// exact for what compilers use on bit-fields: masks, shifts, sums, products and comparisons.
#ifndef WARPREEL_CPU_CHECK_UNDEFINED_BITS_H
#define WARPREEL_CPU_CHECK_UNDEFINED_BITS_H

#include "tracer/isa/scalar.h"

// The operands of one lane, with their undefined bits.
typedef struct {
    uint64_t values[MAX_SOURCES], bits[MAX_SOURCES];
} LaneOperands;

// What the instruction has done with the undefined bits that are left.
typedef enum {
    BITS_COPIED,   // moved them by whole bytes, as compilers do with structs
    BITS_MERGED,   // left them in place, while it set another field of a word that is partly set
    BITS_MASKED,   // left them in place: that may set a field, or read one
    BITS_COMPUTED, // anything else
} BitEffect;

// `function` computes the instruction. `out` gets the undefined bits of each destination.
BitEffect undefined_bits(const Instruction *instruction, ScalarFunction function,
                         const LaneOperands *in, uint64_t *out);

#endif
