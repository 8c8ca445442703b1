// A kernel prepared for the CPU engine: its decoded program, and how to execute each instruction.
// A plan is made once for a kernel, and is read-only from its first launch on.
#ifndef WARPREEL_CPU_STATE_PLAN_H
#define WARPREEL_CPU_STATE_PLAN_H

#include "tracer/engine/declarations.h"
#include "tracer/estimate/machine_code.h"
#include "tracer/isa/library.h"
#include "tracer/isa/scalar.h"
#include "tracer/isa/simd.h"
#include "tracer/ptx/dataflow.h"
#include "tracer/ptx/unset_registers.h"

// A bit for each row of the table in check/checkers.h.
typedef uint32_t CheckerSet;
enum { MAX_CHECKERS = 20 };

typedef struct {
    SimdFunction simd_function; // NULL when it is computed lane by lane
    union {
        ScalarFunction scalar;
        AtomicFunction atomic;
        const LibraryFunction *library;
    };
    uint32_t facts;        // DataflowFact
    uint32_t access_index; // in the plan's accesses
    uint32_t poll_index;   // among the instructions with FACT_POLLS
    CheckerSet watchers;   // the checkers that are called before it
    bool is_plain_simd;    // simd_function does all: there is no guard, and nothing to tag or trace
    bool reads_parameter;  // it loads one of the kernel's parameters, at a constant offset
    bool is_invariant;     // see invariants.c
    // For an access.
    uint8_t width;
    bool has_wide_base, is_in_place; // the second: its row is a register
    bool can_be_deferred; // an access that a block which runs ahead may put in its journal
} PlannedInstruction;

typedef struct {
    Program *program;
    PlannedInstruction *instructions;
    UnsetRegisters unset_fragments, unset_registers;
    Dataflow dataflow;
    MachineCode *machine_code; // for the estimate
    LIST(uint32_t) invariants; // their pcs
    LIST(struct Step) steps;   // see execute/steps.h
    uint32_t *first_steps;     // by pc: the index of its step, or of the next
    LIST(uint32_t) accesses;   // the pc of each access that can reach global or shared memory
    const Declaration **local_declarations; // for each of the program's locals, or NULL
    const Declarations *declarations;       // for its kernel; may be NULL
    uint32_t poll_count;
    bool uses_heap;                          // it may call malloc or free
    bool stores_bytes;                       // one of those accesses writes less than a word
    CheckerSet checkers;                     // those that are enabled
    CheckerSet access_checkers[SPACE_COUNT]; // those of them that see accesses to each space
} Plan;

// Whether the register has the layout of the access's values, lane after lane.
static inline bool access_fits_register(const Instruction *access, const Register *declared) {
    return access->vector == 1 && type_size(access->type) == (register_is_wide(declared) ? 8 : 4);
}

// Refuses a kernel that has an instruction or call that warpreel lacks, naming the source line.
Plan *plan_new(PtxModule *const *modules, size_t module_count, const PtxFunction *kernel,
               Error *error);
// invariants.c: once the checkers have chosen what to watch.
void plan_find_invariants(Plan *plan);
void plan_free(Plan *plan);

#endif
