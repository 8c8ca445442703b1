// A kernel made ready for the CPU engine: how to carry out each instruction, and what to watch.
#ifndef WARPREEL_CPU_PLAN_H
#define WARPREEL_CPU_PLAN_H

#include "tracer/base/map.h"
#include "tracer/isa/library.h"
#include "tracer/isa/scalar.h"
#include "tracer/isa/simd.h"

typedef enum {
    ROLE_TAGGED = 1 << 0,          // a destination may hold something that was loaded or shuffled
    ROLE_COMBINES = 1 << 1,        // arithmetic whose result is more than an address
    ROLE_SPECULATED = 1 << 2,      // only selects read its result, so it counts where they take it
    ROLE_STEERS = 1 << 3,          // its result may decide a branch,
    ROLE_STEERS_LOOP = 1 << 4,     // and even whether a loop goes on
    ROLE_CAS_GUESS = 1 << 5,       // a load whose value atomicCAS then checks
    ROLE_ATOMIC_TEST = 1 << 6,     // a load that only decides whether to do an atomic on that place
    ROLE_REJOINS = 1 << 7,         // lanes may wait here for others
    ROLE_READS_PARAMETER = 1 << 8, // one of the kernel's, at a fixed place
    ROLE_WATCHED = 1 << 9, // its result may decide a branch, if only by choosing what is loaded
} Role;

typedef struct {
    RowKernel row_kernel; // NULL when it goes lane by lane
    union {
        ScalarFunction scalar;
        AtomicFunction atomic;
        const LibraryFunction *library;
    };
    uint32_t roles;
    uint32_t access; // its number among the program's accesses
    uint32_t poll;   // its number among those that may poll, or PTX_NONE
} Prepared;

typedef struct {
    Program *program;
    Prepared *prepared;      // for each instruction
    LIST(uint32_t) accesses; // instructions
    LIST(uint32_t) steering; // the registers whose values may decide a branch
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
void roles_assign(Plan *plan);

#endif
