// Finds the registers that a kernel may read before it writes them. Whether a thread takes such a
// path is known only when it runs.
#ifndef WARPREEL_PTX_UNSET_REGISTERS_H
#define WARPREEL_PTX_UNSET_REGISTERS_H

#include "tracer/ptx/program.h"

typedef struct {
    uint32_t reg;
    uint32_t pc; // an instruction that may read it so
} UnsetRegister;

typedef LIST(UnsetRegister) UnsetRegisters;

// The caller frees the items.
UnsetRegisters unset_registers_find(const Program *program);
// Only those of matrix fragments. That is how both compilers write a fragment that the source never
// set: they emit no instruction for it.
UnsetRegisters unset_fragments_find(const Program *program);

#endif
