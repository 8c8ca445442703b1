// A block's warps and registers. One Block serves for many blocks of a launch in turn.
#include "tracer/cpu/execute.h"
#include "tracer/cpu/ordering.h"
#include "tracer/cpu/region.h"
#include "tracer/cpu/shadow_memory.h"

#include <stdlib.h>
#include <string.h>

static uint32_t component(Dim3 vector, uint32_t axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static uint64_t lane_special(const Warp *warp, Special special, uint32_t lane) {
    switch (special) {
    case SPECIAL_LANEID:
        return lane;
    case SPECIAL_LANEMASK_EQ:
        return lane_bit(lane);
    case SPECIAL_LANEMASK_LT:
        return lanes_below(lane);
    case SPECIAL_LANEMASK_LE:
        return lanes_below(lane + 1);
    case SPECIAL_LANEMASK_GT:
        return ~lanes_below(lane + 1);
    case SPECIAL_LANEMASK_GE:
        return ~lanes_below(lane);
    default:
        return component(position_in(warp->run->launch->block, thread_of(warp, lane)),
                         special - SPECIAL_TID_X);
    }
}

static uint64_t special_value(const Warp *warp, Special special, uint32_t lane) {
    const LaunchState *run = warp->run;
    switch (special) {
    case SPECIAL_NTID_X:
    case SPECIAL_NTID_Y:
    case SPECIAL_NTID_Z:
        return component(run->launch->block, special - SPECIAL_NTID_X);
    case SPECIAL_NCTAID_X:
    case SPECIAL_NCTAID_Y:
    case SPECIAL_NCTAID_Z:
        return component(run->launch->grid, special - SPECIAL_NCTAID_X);
    case SPECIAL_CTAID_X:
    case SPECIAL_CTAID_Y:
    case SPECIAL_CTAID_Z:
        return component(position_in(run->launch->grid, warp->block->index),
                         special - SPECIAL_CTAID_X);
    case SPECIAL_SMID:
        return warp->block->index % LIMIT_MULTIPROCESSORS;
    case SPECIAL_NSMID:
        return LIMIT_MULTIPROCESSORS;
    case SPECIAL_WARPID:
        return warp->index;
    case SPECIAL_NWARPID:
        return LIMIT_THREADS_PER_MULTIPROCESSOR / WARP_SIZE;
    case SPECIAL_GRIDID:
        return trace_launch_index(run->trace) + 1;
    case SPECIAL_DYNAMIC_SMEM_SIZE:
        return run->launch->dynamic_shared_bytes;
    case SPECIAL_TOTAL_SMEM_SIZE:
        return run->shared_bytes;
    case SPECIAL_ENVREG1:
        return run->workspace >> 32;
    case SPECIAL_ENVREG2:
        return (uint32_t)run->workspace;
    default:
        return lane_special(warp, special, lane);
    }
}

static void fill_register(Warp *warp, uint32_t reg) {
    const Register *declared = &warp->run->program->registers.items[reg];
    if (declared->kind == REGISTER_CONSTANT)
        register_fill(warp, reg, ALL_LANES, declared->value);
    for (uint32_t lane = 0; declared->kind == REGISTER_SPECIAL && lane < WARP_SIZE; lane++)
        register_write(warp, reg, lane, special_value(warp, (Special)declared->value, lane));
}

static void init_warp(Warp *warp, Block *block) {
    const LaunchState *run = block->run;
    size_t count = run->program->registers.count;
    *warp = (Warp){block, block->run, .index = (uint32_t)(warp - block->warps)};
    warp->register_memory = alloc_zeroed(count + 1, sizeof(WarpRegister));
    warp->registers = (WarpRegister *)(warp->register_memory +
                                       -(uintptr_t)warp->register_memory % _Alignof(WarpRegister));
    warp->tags = alloc_zeroed(count, sizeof *warp->tags);
    warp->polls = alloc_zeroed((size_t)run->plan->poll_count * WARP_SIZE + 1, sizeof *warp->polls);
    for (uint32_t reg = 0; reg < count; reg++)
        fill_register(warp, reg);
}

Block *block_new(LaunchState *run) {
    Block *block = alloc_zeroed(1, sizeof *block);
    block->run = run;
    block->shared = alloc_or_exit(storage_new(run->shared_bytes, NULL, run->checks));
    block->warps = alloc_zeroed(run->warp_count, sizeof *block->warps);
    for (uint32_t i = 0; i < run->warp_count; i++)
        init_warp(&block->warps[i], block);
    for (uint32_t reg = 0; reg < run->program->registers.count; reg++) {
        const Register *declared = &run->program->registers.items[reg];
        if (declared->kind == REGISTER_SPECIAL && declared->value >= SPECIAL_CTAID_X)
            *LIST_ADD(block->own_specials) = reg;
    }
    return block;
}

// The block before may have ended anywhere, even inside a call.
static void start_warp(Warp *warp) {
    const LaunchState *run = warp->run;
    const Block *block = warp->block;
    warp->live = lanes_below(run->thread_count - thread_of(warp, 0));
    warp->ready.items[0] = (WarpSplit){0, warp->live, 0};
    warp->ready.count = 1;
    warp->syncing.count = warp->waiting.count = warp->forced = 0;
    warp->reconvergence_points.count = 0;
    warp->accesses++;
    warp->repeated_poll = false;
    warp->rereads = 0;
    warp->watch = (LoopMonitor){.next_look = LONG_LOOP_TURNS};
    memset(warp->tags, 0, run->program->registers.count * sizeof *warp->tags);
    for (uint32_t lane = 0; warp->stacks && lane < WARP_SIZE; lane++) {
        warp->stacks[lane].calls.count = warp->stacks[lane].saved.count = 0;
        warp->registers[REGISTER_FRAME].wide[lane] = 0;
    }
    region_open_frame(warp, ALL_LANES, 0, run->program->routines.items[0].frame_bytes);
    for (size_t i = 0; i < block->own_specials.count; i++) {
        uint32_t reg = block->own_specials.items[i];
        Special special = (Special)run->program->registers.items[reg].value;
        register_fill(warp, reg, ALL_LANES, special_value(warp, special, 0));
    }
}

void block_start(Block *block, uint64_t index) {
    LaunchState *run = block->run;
    block->index = index;
    block->trace = trace_block_begin(run->trace, index);
    block->live_threads = run->thread_count;
    block->open_barriers = 0;
    memset(block->shared->bytes, 0, block->shared->size);
    storage_define(block->shared, 0, block->shared->size, false);
    ordering_start_block(block);
    for (uint32_t i = 0; i < run->warp_count; i++)
        start_warp(&block->warps[i]);
}

static void free_warp(Warp *warp) {
    for (uint32_t lane = 0; warp->stacks && lane < WARP_SIZE; lane++) {
        free(warp->stacks[lane].calls.items);
        free(warp->stacks[lane].saved.items);
    }
    free(warp->stacks);
    free(warp->register_memory);
    free(warp->tags);
    free(warp->shadows);
    free(warp->reconvergence_points.items);
    free(warp->local);
    free(warp->local_flags);
    free(warp->polls);
    free(warp->lane_clocks);
}

void block_free(Block *block) {
    for (uint32_t i = 0; i < block->run->warp_count; i++)
        free_warp(&block->warps[i]);
    race_cells_close(block->run, block->shared);
    storage_free(block->shared);
    free(block->warps);
    free(block->own_specials.items);
    free(block);
}
