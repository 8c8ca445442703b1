// The state of a launch on the CPU engine: its blocks, their warps, and each warp's lanes.
#ifndef WARPREEL_CPU_MACHINE_H
#define WARPREEL_CPU_MACHINE_H

#include "tracer/base/bounds.h"
#include "tracer/cpu/plan.h"
#include "tracer/cpu/storage.h"
#include "tracer/cpu/vector_clock.h"
#include "tracer/trace/trace.h"

enum { BARRIER_COUNT = 16, WIDEST_ACCESS_BYTES = 16 };
// What a piece of the heap costs besides its size, so that tiny ones are bounded too.
enum { HEAP_PIECE_BYTES = 1024 };
// A loop is left alone for this many turns.
enum { LONG_LOOP_TURNS = 4096 };

// What is known of a register besides its values, as sets of lanes.
typedef struct {
    uint32_t loaded;      // came from a load or a shuffle
    uint32_t undefined;   // has a Shadow
    uint32_t combined[2]; // joined two, and three, loaded values in speculated arithmetic
} RegisterTags;

// An undefined value in one lane's register.
typedef struct {
    uint64_t bits;    // which of its bits are undefined
    uint64_t address; // that it was loaded from, or the lane that a shuffle asked for it
    uint32_t pc;      // that load or shuffle
    uint16_t thread;  // that ran it
    uint8_t space;    // SPACE_NONE for a shuffle
    bool computed;    // arithmetic has used it, so it is no mere copy
} UndefinedValue;

// Lanes that run together.
typedef struct {
    uint32_t pc, mask;
    uint32_t depth; // of calls
} WarpSplit;

typedef struct {
    WarpSplit items[WARP_SIZE];
    uint32_t count;
} SplitList;

// A place where lanes that parted wait for each other.
typedef struct {
    uint32_t pc, depth;
    uint32_t members, arrived;
} ReconvergencePoint;

// A call that a lane has yet to return from.
typedef struct {
    uint32_t call, routine;
    size_t saved; // where the routine's registers are kept if the lane was in it already
} CallFrame;

typedef struct {
    uint64_t bits;
    UndefinedValue shadow;
    bool loaded;
} SavedRegister;

typedef struct {
    LIST(CallFrame) calls;
    LIST(SavedRegister) saved;
} CallStack;

// A jump back, and how many instructions it spans.
typedef struct {
    uint32_t pc, span;
} Loop;

// The search for a loop that comes back to a state it was in. See loops.c.
typedef struct {
    uint64_t turns, next_look;
    uint64_t looks, patience;
    uint64_t state, memory_version, barriers; // at the last snapshot
    Loop widest, earlier_widest;              // since it, and between the last two
    uint32_t turned;                          // lanes, since it
    bool read_memory;                         // since it, into a register that steers
    bool is_spinning;                         // it came back, and waits for memory to change
    bool is_stuck, is_stuck_alone;            // with all its lanes; and passing no barrier
    uint32_t spun;                            // lanes that have yielded,
    uint64_t spun_version;                    // since memory had this version
} LoopMonitor;

typedef struct Warp {
    struct Block *block;
    struct LaunchState *run;
    uint32_t index, live;
    WarpRegister *registers; // by register
    RegisterTags *tags;      // likewise
    char *register_memory;
    UndefinedValue *shadows; // by register and lane; NULL until one is needed
    SplitList ready;         // the last runs next
    SplitList syncing;       // at a shuffle, vote or __syncwarp that needs more lanes
    SplitList waiting;       // at a block barrier
    LIST(ReconvergencePoint) reconvergence_points; // innermost last
    uint32_t forced; // lanes let out of a join because `syncing` may need them
    // Local memory: lane after lane, `local_stride` bytes each, and as many LocalFlags.
    uint8_t *local, *local_flags;
    size_t local_stride;
    CallStack *stacks;  // by lane; NULL until the first call
    uint64_t *polls;    // by poll and lane: a hash of what it last read
    uint64_t accesses;  // how many so far, polls aside
    uint32_t rereads;   // polls that read the same again, whatever was done in between
    bool repeated_poll; // since the last jump back
    LoopMonitor watch;
    // ordering.c. Accesses stamped before these clocks come before what the warp does now.
    uint32_t sync_clock, read_clock;
    uint32_t (*lane_clocks)[WARP_SIZE]; // after a __syncwarp of some lanes: by later, earlier lane
    VectorClock acquired, released;
} Warp;

// A thread at an instruction.
typedef struct {
    uint64_t block;
    uint32_t thread, pc;
} ThreadSite;

typedef struct {
    uint32_t arrived[LIMIT_BLOCK_WARPS];
    uint32_t waiting[LIMIT_BLOCK_WARPS]; // those that did not go on at once
    uint32_t threads;                    // in all
    uint32_t expected;                   // 0 for every live thread
    uint32_t votes;                      // of those that arrived, how many had a true predicate
    ThreadSite first;                    // to arrive,
    uint64_t signature;                  // and how it came there
} Barrier;

typedef struct Block {
    struct LaunchState *run;
    uint64_t index;
    BlockTrace *trace;
    Storage *shared;
    Warp *warps;
    LIST(uint32_t) own_specials; // the registers that differ from block to block
    uint32_t live_threads;
    Barrier barriers[BARRIER_COUNT];
    uint32_t open_barriers; // a bit for each that threads have arrived at
    uint64_t barriers_passed;
    uint32_t clock, barrier_clock; // ordering.c
    bool has_stamped;              // since the clock last moved
} Block;

// A finding, and the array that it is about, if any.
typedef struct {
    ReelFinding finding;
    uint64_t array;
} PendingFinding;

// How a race check packs an access into one word. See races.c.
typedef struct {
    uint32_t thread_shift, clock_shift, block_shift;
    uint32_t last_clock;
    uint64_t identity; // the bits of block and thread
} EpochLayout;

// What lasts from launch to launch.
typedef struct {
    Engine engine;
    EngineHost host;
    LIST(Plan *) plans;
    Map plans_by_kernel;
    LIST(LaunchResult) idle_launches; // repeats.c
    Map idle_by_key;
    LIST(char *) slabs;  // race_cells.c
    uint64_t heap_bytes; // that kernels hold from malloc
    uint64_t time;       // what clock() reads
} Cpu;

typedef struct LaunchState {
    Cpu *cpu;
    const Launch *launch;
    Plan *plan;
    const Program *program;
    const Instruction *code;
    LaunchTrace *trace;
    uint32_t thread_count, warp_count; // in a block
    uint64_t shared_bytes, workspace;  // the address of what a grid barrier counts in
    bool checks, checks_races;
    int64_t fuel;            // instructions until the next look at the time
    uint64_t instructions;   // before that fuel was given
    uint64_t memory_version; // goes up whenever memory changes
    LaunchOutcome outcome;
    StickyError sticky;
    bool stopped;
    bool has_changed_memory; // that outlasts the launch
    bool is_unrepeatable;    // it used a clock, a texture, the host's memory or output, or had a
                             // finding
    LIST(PendingFinding) findings;
    Map findings_by_cause;
    LIST(UndefinedValue) carried; // undefined values that were stored: where each came from
    Map carried_by_place;
    EpochLayout stamps;
    LIST(Storage *) stamped;
    size_t slab_bytes;       // in use
    uint64_t bytewise_bytes; // of global memory with a race cell for each byte
    VectorClockPool knowledge;
    Map flags; // by place: the Knowledge that reading it gives
} LaunchState;

static inline uint32_t thread_of(const Warp *warp, uint32_t lane) {
    return warp->index * WARP_SIZE + lane;
}

static inline ThreadSite thread_site(const Warp *warp, uint32_t pc, uint32_t lane) {
    return (ThreadSite){warp->block->index, thread_of(warp, lane), pc};
}

static inline Dim3 position_in(Dim3 size, uint64_t index) {
    return (Dim3){(uint32_t)(index % size.x), (uint32_t)(index / size.x % size.y),
                  (uint32_t)(index / size.x / size.y)};
}

static inline uint64_t register_read(const Warp *warp, uint32_t reg, uint32_t lane) {
    const Register *declared = &warp->run->program->registers.items[reg];
    const WarpRegister *value = &warp->registers[reg];
    if (declared->type == TYPE_PRED)
        return lanes_have(value->mask, lane);
    return register_is_wide(declared) ? value->wide[lane] : value->narrow[lane];
}

static inline void register_write(Warp *warp, uint32_t reg, uint32_t lane, uint64_t bits) {
    const Register *declared = &warp->run->program->registers.items[reg];
    WarpRegister *value = &warp->registers[reg];
    if (declared->type == TYPE_PRED)
        value->mask = (value->mask & ~lane_bit(lane)) | (bits & 1 ? lane_bit(lane) : 0);
    else if (register_is_wide(declared))
        value->wide[lane] = bits;
    else
        value->narrow[lane] = (uint32_t)bits;
}

// The lanes in which a source that is a predicate is true, with any '!' applied.
static inline uint32_t source_mask(const Warp *warp, const Instruction *instruction,
                                   uint32_t source) {
    uint32_t mask = warp->registers[instruction->sources[source]].mask;
    return instruction->negated >> source & 1 ? ~mask : mask;
}

// The lanes of `mask` now hold defined values, which in those of `loaded` came from memory.
static inline void register_tag(Warp *warp, uint32_t reg, uint32_t mask, uint32_t loaded) {
    RegisterTags *tags = &warp->tags[reg];
    if (reg == REGISTER_SINK)
        return;
    tags->loaded = (tags->loaded & ~mask) | (loaded & mask);
    tags->undefined &= ~mask;
    tags->combined[0] &= ~mask;
    tags->combined[1] &= ~mask;
}

// Gives these lanes one value, which came from no load.
static inline void register_fill(Warp *warp, uint32_t reg, uint32_t mask, uint64_t bits) {
    WarpRegister *value = &warp->registers[reg];
    const Register *declared = &warp->run->program->registers.items[reg];
    if (mask == ALL_LANES && register_is_wide(declared)) {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            value->wide[lane] = bits;
    } else if (mask == ALL_LANES && declared->type != TYPE_PRED) {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            value->narrow[lane] = (uint32_t)bits;
    } else {
        EACH_LANE(lane, mask) {
            register_write(warp, reg, lane, bits);
        }
    }
    register_tag(warp, reg, mask, 0);
}

// Ends the launch at the next chance. Always gives false.
static inline bool run_stop(LaunchState *run, LaunchOutcome outcome, StickyError sticky) {
    if (!run->stopped) {
        run->outcome = outcome;
        run->sticky = sticky;
    }
    run->stopped = true;
    return false;
}

#endif
