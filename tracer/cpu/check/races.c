// Finds two threads that access one place, at least one of them writing, where neither access
// happens before the other. race_cells.h compares accesses, and happens_before.h knows their order.
#include "tracer/cpu/check/races.h"

#include "tracer/cpu/check/happens_before.h"
#include "tracer/cpu/check/race_cells.h"
#include "tracer/cpu/state/writable.h"

#include <assert.h>
#include <stdlib.h>

static const ShadowMemory *global_shadow(const LaunchState *launch, GlobalRaceState *global,
                                         Storage *storage) {
    if (!storage->checker_state[CHECKER_RACES])
        shadow_open(&global->shadows, storage, launch->plan->stores_bytes);
    return storage->checker_state[CHECKER_RACES];
}

static CellAccess describe(Warp *warp, const MemoryAccess *access) {
    Block *block = warp->block;
    BlockRaceState *own = block_races(block);
    GlobalRaceState *global = global_races(block->global);
    const Region *region = access->region;
    bool is_shared = region->space == SPACE_SHARED;
    if (is_shared && !own->shared.cells)
        own->shared = shadow_of_shared(region->storage, warp->launch->plan->stores_bytes);
    uint64_t start = region->start - region->offset;
    return (CellAccess){warp->launch,
                        global,
                        is_shared ? &own->shared
                                  : global_shadow(warp->launch, global, region->storage),
                        access->pattern,
                        access->origin - start,
                        start,
                        block->index,
                        warp->index,
                        own->clock,
                        own->barrier_clock,
                        access->unchanged,
                        warp,
                        .region = region};
}

// Puts in the cells what the block has done since the barrier.
static void catch_up(Block *block) {
    BlockRaceState *own = block_races(block);
    RacePaths *paths = &own->paths;
    for (size_t i = 0; i < paths->skipped.count; i++) {
        const PathKey *step = &paths->steps.items[paths->skipped.items[i]].key;
        cells_check(&(CellAccess){block->launch, global_races(block->global), &own->shared,
                                  step->pattern, (uint64_t)(int32_t)step->offset,
                                  .block = block->index, step->warp,
                                  own->barrier_clock + step->clock, own->barrier_clock});
    }
    paths->skipped.count = 0;
}

static uint32_t since_barrier(const BlockRaceState *own, uint32_t clock) {
    return clock > own->barrier_clock ? clock - own->barrier_clock : 0;
}

// Sets `is_lost` if a key cannot describe the order, which fences and a __syncwarp of some lanes
// have a part in.
SPECIALIZED PathKey key_of(const Warp *warp, const LanePattern *pattern, uint64_t offset) {
    BlockRaceState *own = block_races(warp->block);
    const WarpRaceState *state = warp_races(warp);
    own->paths.is_lost |= state->lane_clocks || state->clocks.acquired;
    return (PathKey){pattern,
                     (uint32_t)offset,
                     warp->index,
                     own->clock - own->barrier_clock,
                     since_barrier(own, state->sync_clock),
                     since_barrier(own, state->read_clock),
                     own->paths.last};
}

bool races_follow_path(const Warp *warp, const LanePattern *pattern, uint64_t offset) {
    BlockRaceState *own = block_races(warp->block);
    PathKey key = key_of(warp, pattern, offset);
    own->has_accesses = true;
    return !own->paths.is_lost && paths_follow(&own->paths, &key);
}

static void check_shared(Warp *warp, const MemoryAccess *access) {
    RacePaths *paths = &block_races(warp->block)->paths;
    uint64_t offset = access->origin - access->region->start + access->region->offset;
    paths->is_lost |=
        !access->pattern->is_kept || access_may_be_flag(&warp->launch->code[access->pc]);
    if (races_follow_path(warp, access->pattern, offset))
        return;
    catch_up(warp->block);
    CellAccess described = describe(warp, access);
    paths->is_lost |= !cells_check(&described);
    PathKey key = key_of(warp, access->pattern, offset);
    if (!paths->is_lost)
        paths_add(paths, &key);
}

static void check_lanes(Warp *warp, const MemoryAccess *access) {
    BlockRaceState *own = block_races(warp->block);
    if (races_are_exhausted(warp->block))
        return;
    own->has_accesses = true;
    if (access->region->space == SPACE_SHARED) {
        check_shared(warp, access);
    } else if (access->deferred) {
        access->deferred->clock = own->clock;
        access->deferred->barrier_clock = own->barrier_clock;
    } else if (launch_may_write(warp->launch, access->region->storage)) {
        CellAccess described = describe(warp, access);
        cells_check(&described);
    }
}

// The lanes of a matrix instruction wait for each other, and go on together.
static void check_access(Warp *warp, const MemoryAccess *access) {
    bool is_of_warp = warp->launch->code[access->pc].flags & FLAG_WARP;
    if (is_of_warp)
        order_lanes(warp, warp->live);
    check_lanes(warp, access);
    if (is_of_warp)
        order_lanes(warp, warp->live);
}

static bool check_journal(const LaunchState *launch, GlobalState *global, const Journal *journal) {
    GlobalRaceState *state = global_races(global);
    bool is_clean = true;
    for (size_t i = 0; is_clean && i < journal->accesses.count; i++) {
        const DeferredAccess *access = &journal->accesses.items[i];
        if (access->values && access->pattern->space == SPACE_GLOBAL)
            is_clean = cells_check(&(CellAccess){
                launch, state, global_shadow(launch, state, access->storage), access->pattern,
                deferred_offset(access), access->start, access->block, access->warp, access->clock,
                access->barrier_clock, access->unchanged, .saves_cells = true});
    }
    if (!is_clean)
        shadow_roll_back(&state->shadows);
    state->shadows.saved.count = 0;
    return is_clean;
}

void races_move_store(Warp *warp, const MemoryAccess *store) {
    if (races_are_exhausted(warp->block) || !store->mask)
        return;
    MemoryAccess moved = *store;
    LaneAddresses lanes = {store->pc, store->mask,
                           instruction_width(&warp->launch->code[store->pc]), SPACE_SHARED,
                           store->addresses};
    moved.pattern = patterns_find(&warp->block->patterns, &lanes, &moved.origin);
    block_races(warp->block)->has_accesses = block_races(warp->block)->paths.is_lost = true;
    catch_up(warp->block);
    CellAccess described = describe(warp, &moved);
    cells_set_store(&described);
}

// Of the fences, only fence.acquire has FLAG_STRONG without FLAG_RELEASE.
static bool releases(const Instruction *instruction) {
    return (instruction->opcode == OP_MEMBAR && !(instruction->flags & FLAG_STRONG)) ||
           instruction->flags & (FLAG_RELEASE | FLAG_ARRIVE);
}

// Thrust's and CUB's own kernels race on purpose, and a student cannot change them.
static bool is_enabled(const EngineHost *host, const Program *program) {
    return host->checks && !program->location.in_library;
}

static uint32_t bits_for(uint64_t count) {
    return count > 1 ? 64 - (uint32_t)__builtin_clzll(count - 1) : 1;
}

static void begin_launch(const LaunchState *launch, GlobalState *global) {
    GlobalRaceState *state = global_races(global);
    EpochLayout *layout = &state->layout;
    layout->thread_shift = ACCESS_SHIFT + bits_for(launch->plan->accesses.count);
    layout->clock_shift = layout->thread_shift + bits_for(launch->thread_count);
    layout->block_shift = 64 - bits_for(dim3_volume(launch->config->grid));
    // LIMIT_KERNEL_INSTRUCTIONS and LIMIT_LAUNCH_THREADS leave room for the clock.
    assert(layout->block_shift > layout->clock_shift);
    uint32_t clock_bits = layout->block_shift - layout->clock_shift;
    layout->last_clock = (clock_bits >= 32 ? UINT32_MAX : (1U << clock_bits)) - 1;
    layout->identity = UINT64_MAX << layout->block_shift | (((uint64_t)1 << layout->clock_shift) -
                                                            ((uint64_t)1 << layout->thread_shift));
    state->shadows.thread_shift = layout->thread_shift;
    for (size_t i = 0; i < launch->plan->accesses.count; i++)
        if (launch->code[launch->plan->accesses.items[i]].flags & FLAG_BLOCK_SCOPE)
            state->has_block_scope = true;
    for (size_t pc = 0; pc < launch->program->instructions.count; pc++)
        state->has_fences |= releases(&launch->code[pc]);
}

// Every access of a launch happens before the next launch, so all is forgotten.
static void end_launch(GlobalState *global) {
    GlobalRaceState *state = global_races(global);
    shadow_pool_reset(&state->shadows);
    free(state->clocks.items);
    map_free(&state->flags);
    *state = (GlobalRaceState){.shadows = state->shadows};
}

// The shadow of shared memory is cleared only for a block with no higher index than the last. Else
// the epochs that are left in it are lower than this block's, and count as ordered.
static void begin_block(Block *block) {
    BlockRaceState *own = block_races(block);
    if (own->shared.cells && block->index <= own->last_block)
        shadow_clear_shared(&own->shared);
    own->last_block = block->index;
    order_begin_block(block);
}

static void free_block(Block *block) {
    paths_free(&block_races(block)->paths);
    free(block_races(block)->shared.cells);
    EACH_WARP(warp, block) {
        free(warp_races(warp)->lane_clocks);
    }
}

static void free_storage(GlobalState *global, Storage *storage) {
    shadow_close(&global_races(global)->shadows, storage);
}

static void free_global(GlobalState *global) {
    shadow_pool_free(&global_races(global)->shadows);
}

static void release(Warp *warp, uint32_t pc, uint32_t mask) {
    (warp->launch->code[pc].flags & FLAG_ARRIVE ? order_arrive : order_fence)(warp, pc, mask);
}

const Checker RACES_CHECKER = {
    .is_enabled = is_enabled,
    .global_state_size = sizeof(GlobalRaceState),
    .block_state_size = sizeof(BlockRaceState),
    .warp_state_size = sizeof(WarpRaceState),
    .launch_begin = begin_launch,
    .block_begin = begin_block,
    .launch_end = end_launch,
    .block_free = free_block,
    .storage_free = free_storage,
    .global_free = free_global,
    .watches = releases,
    .instruction = release,
    .access_spaces = SPACE_BIT(SPACE_GLOBAL) | SPACE_BIT(SPACE_SHARED),
    .access = check_access,
    .judge_journal = check_journal,
    .collective = order_collective,
    .barrier = order_barrier,
};
