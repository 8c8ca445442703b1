// What all the blocks of a launch have in common: a part that they only read, and a part that they
// may change.
#ifndef WARPREEL_CPU_STATE_LAUNCH_H
#define WARPREEL_CPU_STATE_LAUNCH_H

#include "tracer/base/bounds.h"
#include "tracer/cpu/state/plan.h"
#include "tracer/engine/specials.h"
#include "tracer/model/block_sample.h"
#include "tracer/trace/trace.h"

// Read-only while blocks run.
typedef struct {
    const EngineHost *host;
    const Launch *config;
    const Plan *plan;
    const Program *program;
    const Instruction *code;
    const LaunchTrace *trace;
    uint64_t number;                   // from 1, among those that the engine has run
    uint64_t block_count;              // of those that run
    bool writes_anywhere;              // see writable.h
    bool mutes_assertions;             // they print nothing, since incomplete data may fail them
    uint32_t thread_count, warp_count; // in a block
    uint64_t shared_bytes;             // of a block, static and dynamic
    uint64_t grid_barrier;             // the address of its counters; 0 unless cooperative
} LaunchState;

static inline SpecialFacts launch_special_facts(const LaunchState *launch) {
    return (SpecialFacts){launch->config, launch->host->model, trace_launch_index(launch->trace),
                          launch->shared_bytes, launch->grid_barrier};
}

// Which block runs at this position of the launch's order. A GPU promises no order of blocks. Under
// the grader, the middle two of every four change places, so that an answer which relies on the
// order, such as a list appended to by atomics, is wrong.
static inline uint64_t launch_block_at(const LaunchState *launch, uint64_t position) {
    if (launch->config->sample)
        return block_sample_index(launch->config->sample, position);
    bool is_middle = position % 4 == 1 || position % 4 == 2;
    uint64_t other = position ^ 3;
    return launch->host->hooks && is_middle && other < launch->block_count ? other : position;
}

// Global memory and what goes with it, for the life of the engine. Blocks can affect each other
// only through this, and only a block that has the turn may change it.
typedef struct {
    Allocations *allocations;
    // Something has happened in this launch that blocks which run ahead take to be impossible.
    bool must_keep_order;
    uint64_t heap_bytes;               // that kernels hold from malloc
    uint64_t heap_used[LIMIT_DEVICES]; // of each device's cudaLimitMallocHeapSize
    uint64_t clock;                    // what clock() reads
    void *checker_state[MAX_CHECKERS]; // each checker's own
    struct LaunchResults *results;     // of the launch that is running
} GlobalState;

// A thread at an instruction.
typedef struct {
    uint64_t block;
    uint32_t thread, pc;
} ThreadSite;

#endif
