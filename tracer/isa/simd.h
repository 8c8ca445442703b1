// The common instructions, computed for a whole warp at once. The results are exactly those of
// scalar.h.
#ifndef WARPREEL_ISA_SIMD_H
#define WARPREEL_ISA_SIMD_H

#include "tracer/isa/warp_register.h"
#include "tracer/ptx/program.h"

// Changes only the lanes of `mask` in `out`, which may be a source too. The other registers are the
// instruction's first three sources; those that it lacks may be read but mean nothing.
typedef void (*SimdFunction)(WarpRegister *out, const WarpRegister *first,
                             const WarpRegister *second, const WarpRegister *third, uint32_t mask);

// NULL when the instruction, with these registers, must go lane by lane.
SimdFunction simd_function(const Program *program, const Instruction *instruction);
// The version for a processor with no optional instructions.
SimdFunction simd_function_portable(const Program *program, const Instruction *instruction);

#endif
