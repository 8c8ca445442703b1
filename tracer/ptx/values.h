// Where a kernel's values come from, found without running it. Compilers give nearly every value a
// register of its own, so a register's one writer says what it holds. Unoptimized code keeps each
// variable at a fixed place in its frame; such a slot counts as one more register.
#ifndef WARPREEL_PTX_VALUES_H
#define WARPREEL_PTX_VALUES_H

#include "tracer/base/map.h"
#include "tracer/ptx/program.h"

typedef struct {
    uint32_t first, last; // instructions; PTX_NONE if there is none
} Writers;

typedef struct {
    const Program *program;
    const Instruction *code;
    uint32_t count, variable_count; // of instructions; of registers and slots
    Writers *writers;               // by register or slot
    uint32_t *slots;                // by instruction: the slot that it accesses, or PTX_NONE
    Map written_arrays;
} Values;

Values values_new(const Program *program);
void values_free(Values *values);

// Whether the instruction writes the register or slot.
bool values_writes(const Values *values, uint32_t pc, uint32_t variable);
// The register or slot that the instruction only copies, or PTX_NONE.
uint32_t values_copied(const Values *values, const Instruction *instruction);
// Follows copies back, as far as registers with one writer go.
uint32_t values_origin(const Values *values, uint32_t reg);
// The only instruction that writes the register, or NULL.
const Instruction *values_writer(const Values *values, uint32_t reg);
// Whether the instruction accesses memory that other threads may access too.
bool values_is_shared_access(const Values *values, const Instruction *instruction);
// Whether the two are computed alike from the same registers.
bool values_are_same(const Values *values, uint32_t one, uint32_t other);
// Whether all threads have one value there: for the whole launch, or from one barrier to the next.
bool values_is_uniform(const Values *values, uint32_t reg);
// Names the parameter or variable that an access's address is computed from. 0 if unknown.
uint64_t values_array(const Values *values, const Instruction *access);
// What is left of a value without conversions, and without arithmetic with uniform values. For an
// address that is its index.
uint32_t values_varying_part(const Values *values, uint32_t reg);

#endif
