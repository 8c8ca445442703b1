// A kernel made ready for the CPU engine: how to carry out each instruction, and what to watch.
#ifndef WARPREEL_CPU_PLAN_H
#define WARPREEL_CPU_PLAN_H

#include "tracer/base/map.h"
#include "tracer/isa/library.h"
#include "tracer/isa/scalar.h"
#include "tracer/isa/simd.h"

typedef enum {
    FACT_TAINTED = 1 << 0,      // a destination may hold something that was loaded or shuffled
    FACT_COMBINES = 1 << 1,     // arithmetic whose result is more than an address
    FACT_SPECULATED = 1 << 2,   // only selects read its result, so it counts where they take it
    FACT_FEEDS_BRANCH = 1 << 3, // its result may decide a branch,
    FACT_FEEDS_LOOP_BRANCH = 1 << 4, // and even whether a loop goes on
    FACT_CAS_EXPECTED = 1 << 5,      // a load whose value atomicCAS then checks
    FACT_GUARDS_ATOMIC = 1 << 6,   // a load that only decides whether to do an atomic on that place
    FACT_RECONVERGES = 1 << 7,     // lanes may wait here for others
    FACT_READS_PARAMETER = 1 << 8, // one of the kernel's, at a fixed place
    FACT_AFFECTS_CONTROL =
        1 << 9, // its result may decide a branch, if only by choosing what is loaded
} DataflowFact;

typedef struct {
    SimdFunction simd_function; // NULL when it goes lane by lane
    union {
        ScalarFunction scalar;
        AtomicFunction atomic;
        const LibraryFunction *library;
    };
    uint32_t facts;
    uint32_t access; // its number among the program's accesses
    uint32_t poll;   // its number among those that may poll, or PTX_NONE
} PlannedInstruction;

typedef struct {
    Program *program;
    PlannedInstruction *prepared;     // for each instruction
    LIST(uint32_t) accesses;          // instructions
    LIST(uint32_t) control_registers; // the registers whose values may decide a branch
    uint32_t poll_count;
    bool stores_bytes;   // somewhere it stores less than a word
    uint64_t most_turns; // of loops, that a warp has made and then ended
    Map causes;          // of the findings that its launches have had
} Plan;

// Refuses a kernel that has an instruction or call that warpreel lacks, naming the source line.
Plan *plan_new(PtxModule *const *modules, size_t module_count, const PtxFunction *kernel,
               Error *error);
void plan_free(Plan *plan);

// roles.c: sets the roles that follow from how values flow, and lists the steering registers.
void dataflow_analyze(Plan *plan);

#endif
