#include "tracer/cpu/check/happens_before.h"

#include "tracer/cpu/state/registers.h"

#include <stdlib.h>
#include <string.h>

// A vector clock's key is a block and a unit within it: a thread, a warp or the whole block.
enum { UNIT_WARPS = LIMIT_BLOCK_THREADS, UNIT_BLOCK = 2047, UNIT_BITS = 11 };
_Static_assert(UNIT_WARPS + LIMIT_BLOCK_WARPS <= UNIT_BLOCK, "units must not overlap");
// The key that all flags share once there are LIMIT_RACE_FLAGS. No other is even.
enum { OVERFLOW_FLAG = 0 };

static uint64_t key_of(uint64_t block, uint32_t unit) {
    return block << UNIT_BITS | unit;
}

// Returns a clock that is later than that of every access so far.
static uint32_t advance_clock(Block *block) {
    GlobalRaceState *global = global_races(block->global);
    BlockRaceState *own = block_races(block);
    bool overflows = own->has_accesses && own->clock == global->layout.last_clock;
    if (overflows && block->journal) {
        block->journal->is_spoiled = true;
        return own->clock;
    }
    if (overflows) {
        global->is_exhausted = block->global->must_keep_order = true;
        results_cut_short(
            &block->results,
            text_format(
                "A block synchronized more than %u times, so the rest of its launch was not "
                "checked for races. A smaller input can be checked to the end.",
                own->clock));
    }
    own->clock += own->has_accesses;
    own->has_accesses = false;
    return own->clock;
}

void order_begin_block(Block *block) {
    BlockRaceState *own = block_races(block);
    own->clock = own->barrier_clock = 1;
    own->has_accesses = false;
    paths_restart(&own->paths);
    memset(own->arrivals, 0, sizeof own->arrivals);
    EACH_WARP(warp, block) {
        WarpRaceState *state = warp_races(warp);
        *state = (WarpRaceState){.lane_clocks = state->lane_clocks};
        if (state->lane_clocks)
            memset(state->lane_clocks, 0, WARP_SIZE * sizeof *state->lane_clocks);
    }
}

static void join_clocks(VectorClockPool *pool, SyncClocks *into, SyncClocks other) {
    into->acquired = vector_clock_join(pool, into->acquired, other.acquired);
    into->released = vector_clock_join(pool, into->released, other.released);
    into->released_in_block =
        vector_clock_join(pool, into->released_in_block, other.released_in_block);
}

// Adds the warp's accesses before `clock`, and all that happen before them.
static void add_arrival(SyncClocks *into, const Warp *warp, uint32_t clock) {
    VectorClockPool *pool = &global_races(warp->block->global)->clocks;
    join_clocks(pool, into, warp_races(warp)->clocks);
    into->acquired = vector_clock_raise(
        pool, into->acquired, key_of(warp->block->index, UNIT_WARPS + warp->index), clock);
}

// The caller acquires nothing, and what it does from here on is not released.
void order_arrive(Warp *warp, uint32_t pc, uint32_t mask) {
    if (!block_take_turn(warp->block) || races_are_exhausted(warp->block))
        return;
    uint32_t number = barrier_number(warp, pc, lanes_first(mask));
    add_arrival(&block_races(warp->block)->arrivals[number], warp, advance_clock(warp->block));
}

// Takes what bar.arrive has left at the barrier where this warp waited.
static SyncClocks take_arrivals(Block *block, uint32_t warp) {
    SyncClocks taken = {0};
    EACH_LANE(number, block->open_barriers) {
        if (block->barriers[number].waiting[warp]) {
            taken = block_races(block)->arrivals[number];
            block_races(block)->arrivals[number] = (SyncClocks){0};
            break;
        }
    }
    return taken;
}

void order_barrier(Block *block, uint32_t warps) {
    if (races_are_exhausted(block) || !warps)
        return;
    VectorClockPool *pool = &global_races(block->global)->clocks;
    uint32_t clock = advance_clock(block);
    SyncClocks joined = take_arrivals(block, lanes_first(warps));
    bool is_whole_block = !joined.acquired;
    EACH_LANE(i, lanes_below(block->launch->warp_count) & ~warps) {
        is_whole_block &= !block->warps[i].live;
    }
    if (is_whole_block) {
        block_races(block)->barrier_clock = clock;
        paths_restart(&block_races(block)->paths);
    }
    // A block that runs ahead has no vector clocks.
    if ((is_whole_block && (block->journal || pool->count == 0)) || !block_take_turn(block))
        return;
    EACH_LANE(i, is_whole_block ? lanes_below(block->launch->warp_count) : warps) {
        if (is_whole_block)
            join_clocks(pool, &joined, warp_races(&block->warps[i])->clocks);
        else
            add_arrival(&joined, &block->warps[i], clock);
    }
    EACH_LANE(i, warps) {
        warp_races(&block->warps[i])->clocks = joined;
    }
}

void order_lanes(Warp *warp, uint32_t mask) {
    if (races_are_exhausted(warp->block))
        return;
    WarpRaceState *state = warp_races(warp);
    uint32_t clock = advance_clock(warp->block);
    if (!(warp->live & ~mask)) {
        state->sync_clock = clock;
        return;
    }
    if (!state->lane_clocks)
        state->lane_clocks = alloc_zeroed(WARP_SIZE, sizeof *state->lane_clocks);
    uint32_t joined[WARP_SIZE] = {0};
    EACH_LANE(lane, mask) {
        for (uint32_t other = 0; other < WARP_SIZE; other++)
            if (state->lane_clocks[lane][other] > joined[other])
                joined[other] = state->lane_clocks[lane][other];
        joined[lane] = clock;
    }
    EACH_LANE(lane, mask) {
        memcpy(state->lane_clocks[lane], joined, sizeof joined);
    }
}

void order_collective(Warp *warp, const Collective *collective) {
    if (races_are_exhausted(warp->block))
        return;
    // A shuffle or vote orders no stores, but the loads before it already have their values.
    if (warp->launch->code[collective->splits.items[0].pc].opcode != OP_WARP_SYNC) {
        warp_races(warp)->read_clock = advance_clock(warp->block);
        return;
    }
    for (uint32_t rest = collective->present; rest;) {
        uint32_t group = collective->members[lanes_first(rest)] & collective->present;
        order_lanes(warp, group);
        rest &= ~group;
    }
}

static void release_unit(const Warp *warp, VectorClock *released, uint32_t unit, uint32_t clock) {
    *released = vector_clock_raise(&global_races(warp->block->global)->clocks, *released,
                                   key_of(warp->block->index, unit), clock);
}

// A fence releases the lanes' own accesses, and all that happen before them.
void order_fence(Warp *warp, uint32_t pc, uint32_t mask) {
    GlobalRaceState *global = global_races(warp->block->global);
    if (!block_take_turn(warp->block) || global->is_exhausted)
        return;
    WarpRaceState *state = warp_races(warp);
    uint32_t clock = advance_clock(warp->block);
    VectorClock *released = warp->launch->code[pc].flags & FLAG_BLOCK_SCOPE
                                ? &state->clocks.released_in_block
                                : &state->clocks.released;
    bool is_whole_warp = !(warp->live & ~mask);
    release_unit(warp, released, UNIT_BLOCK, block_races(warp->block)->barrier_clock);
    release_unit(warp, released, UNIT_WARPS + warp->index,
                 is_whole_warp ? clock : state->sync_clock);
    EACH_LANE(lane, is_whole_warp ? 0 : mask) {
        release_unit(warp, released, thread_of(warp, lane), clock);
        for (uint32_t other = 0; state->lane_clocks && other < WARP_SIZE; other++)
            release_unit(warp, released, thread_of(warp, other), state->lane_clocks[lane][other]);
    }
    *released = vector_clock_join(&global->clocks, *released, state->clocks.acquired);
}

// Each word of memory is a flag for the device, and another for each block.
static uint64_t device_flag_key(uint64_t address) {
    return hash_word(address / 4, 0) | 1;
}

static uint64_t flag_key(const Warp *warp, uint64_t address, bool is_for_block) {
    return is_for_block ? hash_word(address / 4, warp->block->index + 1) | 1
                        : device_flag_key(address);
}

static void release_to(Block *block, uint64_t key, VectorClock released) {
    GlobalRaceState *global = global_races(block->global);
    if (!released)
        return;
    bool has_room = global->flags.count < LIMIT_RACE_FLAGS || map_find(&global->flags, key);
    uint64_t *flag = map_insert(&global->flags, has_room ? key : OVERFLOW_FLAG);
    *flag = vector_clock_join(&global->clocks, (VectorClock)*flag, released);
    if (global->has_merged_clocks || (has_room && *flag != VECTOR_CLOCK_MAX))
        return;
    global->has_merged_clocks = block->global->must_keep_order = true;
    results_cut_short(&block->results,
                      alloc_string("A launch used more flags and fences than the race check can "
                                   "tell apart, so a race may have been missed. A smaller input "
                                   "can be checked in full."));
}

// Other blocks get only what both the fence and the write of the flag have the scope for.
void order_release(Warp *warp, uint32_t pc, Space space, uint64_t address) {
    SyncClocks clocks = warp_races(warp)->clocks;
    if (!clocks.released && !clocks.released_in_block)
        return;
    bool is_for_block = space == SPACE_SHARED || warp->launch->code[pc].flags & FLAG_BLOCK_SCOPE;
    release_to(warp->block, flag_key(warp, address, is_for_block), clocks.released);
    release_to(warp->block, flag_key(warp, address, true), clocks.released_in_block);
}

static void acquire_from(Warp *warp, uint64_t key) {
    GlobalRaceState *global = global_races(warp->block->global);
    VectorClock *acquired = &warp_races(warp)->clocks.acquired;
    const uint64_t *flag = map_find(&global->flags, key);
    flag = flag ? flag : map_find(&global->flags, OVERFLOW_FLAG);
    if (flag)
        *acquired = vector_clock_join(&global->clocks, *acquired, (VectorClock)*flag);
}

void order_acquire(Warp *warp, Space space, uint64_t address) {
    acquire_from(warp, flag_key(warp, address, true));
    if (space != SPACE_SHARED)
        acquire_from(warp, flag_key(warp, address, false));
}

bool order_is_flag(const GlobalRaceState *global, uint64_t address) {
    return map_find(&global->flags, device_flag_key(address)) != NULL;
}

static bool is_acquired(const Warp *warp, ThreadSite earlier, uint32_t clock) {
    const VectorClockPool *pool = &global_races(warp->block->global)->clocks;
    const uint32_t units[] = {UNIT_BLOCK, UNIT_WARPS + earlier.thread / WARP_SIZE, earlier.thread};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (clock < vector_clock_get(pool, warp_races(warp)->clocks.acquired,
                                     key_of(earlier.block, units[i])))
            return true;
    return false;
}

static bool is_ordered_in_warp(uint32_t other, uint32_t clock, bool is_read, const Warp *warp,
                               uint32_t lane) {
    const WarpRaceState *state = warp_races(warp);
    return other == lane || clock < state->sync_clock || (is_read && clock < state->read_clock) ||
           (state->lane_clocks && clock < state->lane_clocks[lane][other]);
}

bool happens_before(ThreadSite earlier, uint32_t clock, bool is_read, const Warp *warp,
                    uint32_t lane) {
    if (earlier.block != warp->block->index)
        return is_acquired(warp, earlier, clock);
    if (clock < block_races(warp->block)->barrier_clock)
        return true;
    if (earlier.thread / WARP_SIZE == warp->index &&
        is_ordered_in_warp(earlier.thread % WARP_SIZE, clock, is_read, warp, lane))
        return true;
    return is_acquired(warp, earlier, clock);
}
