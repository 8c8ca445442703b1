// Makes a block's warps and registers, and resets them for each block that it serves for.
#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/execute/commit.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/state/local.h"
#include "tracer/cpu/state/registers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static uint64_t special_value(const Warp *warp, SpecialRegister special, uint32_t lane) {
    SpecialFacts facts = launch_special_facts(warp->launch);
    return special_register_value(&facts, special, warp->block->index, thread_of(warp, lane));
}

static void init_register(Warp *warp, uint32_t reg) {
    const Register *declared = &warp->launch->program->registers.items[reg];
    if (declared->kind == REGISTER_CONSTANT)
        register_broadcast(warp, reg, ALL_LANES, declared->value);
    for (uint32_t lane = 0; declared->kind == REGISTER_SPECIAL && lane < WARP_SIZE; lane++)
        register_write(warp, reg, lane,
                       special_value(warp, (SpecialRegister)declared->value, lane));
}

static void init_warp(Warp *warp, Block *block) {
    const LaunchState *launch = block->launch;
    size_t count = launch->program->registers.count;
    *warp = (Warp){block, launch, .index = (uint32_t)(warp - block->warps)};
    warp->register_memory = alloc_zeroed(count + 1, sizeof(WarpRegister));
    warp->registers = (WarpRegister *)(warp->register_memory +
                                       -(uintptr_t)warp->register_memory % _Alignof(WarpRegister));
    warp->tags = alloc_zeroed(count, sizeof *warp->tags);
    warp->spin.last_reads =
        alloc_zeroed((size_t)launch->plan->poll_count * WARP_SIZE, sizeof(uint64_t));
    for (uint32_t reg = 0; reg < count; reg++)
        init_register(warp, reg);
    for (size_t i = 0; i < launch->plan->invariants.count; i++)
        execute_instruction(warp, launch->plan->invariants.items[i], ALL_LANES);
}

Block *block_new(const LaunchState *launch, GlobalState *global) {
    Block *block = alloc_zeroed(1, sizeof *block);
    block->launch = launch;
    block->global = global;
    block->trace = trace_block_new(global->results->trace);
    block->patterns = patterns_new(launch->program->instructions.count);
    block->shared = alloc_or_exit(storage_new(launch->shared_bytes, NULL, launch->host->checks));
    block->warps = alloc_zeroed(launch->warp_count, sizeof *block->warps);
    EACH_WARP(warp, block) {
        init_warp(warp, block);
    }
    for (uint32_t reg = 0; reg < launch->program->registers.count; reg++) {
        const Register *declared = &launch->program->registers.items[reg];
        if (declared->kind == REGISTER_SPECIAL &&
            special_scope((SpecialRegister)declared->value) == VARIES_BY_BLOCK)
            *LIST_ADD(block->block_specials) = reg;
    }
    checks_block_new(block);
    return block;
}

// The warp of the previous block may have exited anywhere, even inside a call.
static void start_warp(Warp *warp) {
    const Program *program = warp->launch->program;
    const Plan *plan = warp->launch->plan;
    const Block *block = warp->block;
    warp->live = lanes_below(warp->launch->thread_count - thread_of(warp, 0));
    warp->ready.items[0] = (WarpSplit){0, warp->live, 0};
    warp->ready.count = 1;
    warp->syncing.count = warp->waiting.count = warp->forced = 0;
    warp->reconvergence_points.count = 0;
    warp->spin = (SpinState){warp->spin.last_reads, .accesses = 1};
    memset(warp->spin.last_reads, 0, (size_t)plan->poll_count * WARP_SIZE * sizeof(uint64_t));
    for (size_t i = 0; i < plan->unset_registers.count; i++)
        memset(&warp->registers[plan->unset_registers.items[i].reg], 0, sizeof(WarpRegister));
    memset(warp->tags, 0, program->registers.count * sizeof *warp->tags);
    calls_reset(warp);
    local_reset(warp);
    for (size_t i = 0; i < block->block_specials.count; i++) {
        uint32_t reg = block->block_specials.items[i];
        SpecialRegister special = (SpecialRegister)program->registers.items[reg].value;
        register_broadcast(warp, reg, ALL_LANES, special_value(warp, special, 0));
    }
}

void block_start(Block *block, uint64_t index, TraceBatch *batch) {
    assert(block->live_threads == 0 && !batch == !block->journal);
    block->index = index;
    trace_block_begin(block->trace, index, batch);
    block_fill_up(block);
    block->has_spun = false;
    block->live_threads = block->launch->thread_count;
    block->open_barriers = 0;
    block->stray_accesses = 0;
    memset(block->shared->bytes, 0, block->shared->size);
    storage_define(block->shared, 0, block->shared->size, false);
    EACH_WARP(warp, block) {
        start_warp(warp);
    }
    checks_block_begin(block);
}

void block_abandon(Block *block) {
    results_clear(&block->results);
    block->results.stop = (LaunchStop){0};
    block->live_threads = 0;
}

static void free_warp(Warp *warp) {
    calls_free(warp);
    free(warp->register_memory);
    free(warp->tags);
    free(warp->reconvergence_points.items);
    free(warp->local);
    free(warp->local_flags);
    free(warp->spin.last_reads);
}

void block_free(Block *block) {
    assert(block->results.detections.count == 0 && block->results.chunks.count == 0);
    checks_storage_free(block->global, block->shared);
    checks_block_free(block);
    EACH_WARP(warp, block) {
        free_warp(warp);
    }
    storage_free(block->shared);
    trace_block_free(block->trace);
    patterns_free(&block->patterns);
    map_free(&block->committed_causes);
    free(block->warps);
    free(block->block_specials.items);
    free(block);
}
