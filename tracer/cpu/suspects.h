// Under --sample, some memory lacks what skipped blocks would have written. This finds, without
// running a launch, which of its instructions such suspect values can reach, and which allocations
// any of its blocks could write. It errs on the side of suspicion.
#ifndef WARPREEL_CPU_SUSPECTS_H
#define WARPREEL_CPU_SUSPECTS_H

#include "tracer/cpu/state/launch.h"

typedef enum {
    // Whether it runs, its address, its divisor or its member mask may be other than in a full run.
    SUSPECT_PATH = 1 << 0,
    SUSPECT_DATA = 1 << 1, // so may a value that it reads
} SuspectFlag;

// A bit for each memory that an address may point into.
typedef uint64_t MemorySet;

// What is known before the launch.
typedef struct {
    const void *context;
    bool (*is_suspect)(const void *context, const Allocation *allocation);
    bool (*is_suspect_argument)(const void *context, uint64_t value);
} SuspectInputs;

typedef struct {
    uint8_t *flags;           // by pc: SuspectFlag
    bool has_path;            // some instruction has SUSPECT_PATH
    bool has_ordering;        // a barrier, a fence or a wait for a flag may act otherwise
    bool has_abort;           // so may a trap or an assertion
    LIST(Allocation *) named; // those that have a bit of their own
    MemorySet written;        // by any block
    MemorySet spoiled;        // written with suspect values, or at suspect places
    MemorySet misplaced;      // accessed by an instruction with SUSPECT_PATH
} Suspects;

Suspects suspects_find(const LaunchState *launch, SuspectInputs inputs);
bool suspects_include(const Suspects *suspects, MemorySet set, const Allocation *allocation);
void suspects_free(Suspects *suspects);

// Whether the instruction may read a flag that another thread sets while the kernel runs.
bool suspects_reads_flag(const Plan *plan, uint32_t pc);
// The value that an instruction with `reads_parameter` puts in one of its destinations.
uint64_t suspects_argument(const LaunchState *launch, const Instruction *load,
                           uint32_t destination);

#endif
