// What the GPU's own compiler, ptxas, is likely to make of a kernel's PTX, and what that costs.
//
// selection.c chooses the machine instructions. bursts.c then cuts each basic block into bursts:
// ptxas starts loads as early as it can, so a warp issues all that needs no load in flight, waits,
// and goes on with the next burst.
#ifndef WARPREEL_ESTIMATE_MACHINE_CODE_H
#define WARPREEL_ESTIMATE_MACHINE_CODE_H

#include "tracer/model/gpu_model.h"
#include "tracer/ptx/values.h"

// What each of an SM's schedulers has to itself.
typedef enum {
    PIPE_ISSUE,
    PIPE_FMA,
    PIPE_ALU,
    PIPE_FP64,
    PIPE_SPECIAL,
    PIPE_TENSOR,
    PIPE_COUNT
} Pipe;

// How an access takes part in waits between threads.
typedef enum {
    WAIT_NONE,
    WAIT_READS,    // a loop may read it until a flag has some value
    WAIT_ACQUIRES, // a loop may retry it until it changes a word: a lock, or a CAS loop
    WAIT_DRAWS,    // it adds to a counter, and the result decides whether a loop goes on
} WaitRole;

// The machine instructions for one of PTX's.
typedef struct {
    float cycles[PIPE_COUNT]; // all 0 if another instruction does its work too
    float l1_cycles;          // for what is not an access, but goes through L1: a shuffle
    float latency;            // until its result, unless it is a load that `load_bit` stands for
    float flops;              // for each lane
    uint64_t load_bit; // for a load from beyond the SM: one bit, which other loads may have too
    uint32_t burst;    // in the code's
    WaitRole wait_role;
    bool is_free;       // an access that takes no instruction of its own
    bool is_aggregated; // an atomic whose lanes are joined first, if they have one address
    bool is_count;      // an atomic that, in shared memory, adds for all lanes of a word at once
    bool is_cas_loop;   // an atomic that the hardware lacks in shared memory
    uint8_t fused;      // a shared load: how many neighbours it stands for, itself included
} MachineOp;

// The masks are of load bits.
typedef struct {
    float cycles[PIPE_COUNT], l1_cycles;
    float solo_cycles;   // that a warp takes for it with the SM to itself
    float lead_cycles;   // those of them before its last load is issued
    float load_cycles;   // the latency of the slowest of its loads, if all hit in L2
    float cycles_to_end; // about how long it is from its accesses to the end of the basic block
    float latencies;     // of all its instructions, summed
    uint32_t site, load_count; // the second in registers
    uint64_t loads;            // that it starts
    uint64_t needs;            // it cannot start while one of these is in flight
    uint64_t defers;           // it uses these, but ptxas moves that use after later loads
    bool ends_deferral;        // it ends an iteration of a loop that is not unrolled
} Burst;

typedef struct {
    uint32_t first, count;
    // Of all its bursts together.
    double solo_cycles, issue_cycles;
    uint64_t awaited; // the loads that they need or defer
    bool has_loads;
} BurstRange;

typedef struct {
    const Program *program;
    MachineOp *ops;           // by pc
    BurstRange *basic_blocks; // by the pc at which each starts
    LIST(Burst) bursts;
    uint64_t copy_bits;         // the load bits of cp.async
    uint32_t registers;         // of a thread
    bool reads_flags, acquires; // it has an access with WAIT_READS; one with WAIT_ACQUIRES
} MachineCode;

// `facts` are the program's DataflowFacts. The program must outlive the code.
MachineCode *machine_code_new(const Program *program, const uint32_t *facts, const GpuModel *model);
void machine_code_free(MachineCode *code);

// selection.c: fills `ops`.
void select_instructions(MachineCode *code, const Values *values, const GpuModel *model);
// shared_fusion.c: joins neighbouring loads of shared memory into wide ones.
void fuse_shared_loads(MachineCode *code, const Values *values);
// bursts.c: fills the rest.
void schedule_bursts(MachineCode *code, const Values *values, const GpuModel *model);

// The loads that a warp has in flight.
typedef struct {
    uint64_t loads;
    uint32_t count;
    bool has_deferred;
} Scoreboard;

// ptxas spends about this many registers on loads in flight.
enum { MAX_LOADS_IN_FLIGHT = 16 };

// Call it before each burst. Returns whether the warp first waits for its loads.
static inline bool scoreboard_waits(Scoreboard *board, const Burst *burst) {
    board->has_deferred |= (board->loads & burst->defers) != 0;
    bool waits =
        board->loads & burst->needs ||
        (board->has_deferred && (burst->ends_deferral || board->count >= MAX_LOADS_IN_FLIGHT));
    if (waits)
        *board = (Scoreboard){0};
    board->loads |= burst->loads;
    board->count += burst->load_count;
    return waits;
}

#endif
