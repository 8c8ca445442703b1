#include "tracer/cpu/ordering.h"

#include <stdlib.h>
#include <string.h>

// A key of Knowledge names a thread, a warp or a whole block. With UNIT_NEAR it counts only there.
enum { UNIT_WARPS = LIMIT_BLOCK_THREADS, UNIT_BLOCK = 2047, UNIT_NEAR = 2048, UNIT_BITS = 12 };
// Past this many flags, all further ones are taken for one.
enum { MAX_FLAGS = 1 << 20 };

static uint64_t key_of(uint64_t block, uint32_t unit) {
    return block << UNIT_BITS | unit;
}

// Gives a clock that is later than every stamp so far.
static uint32_t tick(Block *block) {
    LaunchState *run = block->run;
    if (block->has_stamped && block->clock == run->stamps.last_clock) {
        run->checks_races = false;
        reel_note(recorder_reel(run->cpu->host.recorder),
                  "A block synchronized more than %u times, so the rest of its launch was not "
                  "checked for races. A smaller input can be checked to the end.",
                  block->clock);
    }
    block->clock += block->has_stamped;
    block->has_stamped = false;
    return block->clock;
}

void ordering_start_block(Block *block) {
    block->clock = block->barrier_clock = 1;
    block->has_stamped = false;
    for (Warp *warp = block->warps; warp < block->warps + block->run->warp_count; warp++) {
        warp->sync_clock = warp->read_clock = 0;
        warp->acquired = warp->released = 0;
        if (warp->lane_clocks)
            memset(warp->lane_clocks, 0, WARP_SIZE * sizeof *warp->lane_clocks);
    }
}

void ordering_barrier(Block *block, uint32_t warps) {
    if (!block->run->checks_races)
        return;
    VectorClockPool *store = &block->run->knowledge;
    uint32_t clock = tick(block);
    bool is_whole = true;
    for (uint32_t i = 0; i < block->run->warp_count; i++)
        is_whole &= lanes_have(warps, i) || !block->warps[i].live;
    if (is_whole)
        block->barrier_clock = clock;
    if (is_whole && store->count == 0)
        return;
    VectorClock acquired = 0, released = 0;
    EACH_LANE(i, is_whole ? lanes_below(block->run->warp_count) : warps) {
        acquired = vector_clock_join(store, acquired, block->warps[i].acquired);
        released = vector_clock_join(store, released, block->warps[i].released);
        if (!is_whole)
            acquired =
                vector_clock_raise(store, acquired, key_of(block->index, UNIT_WARPS + i), clock);
    }
    EACH_LANE(i, warps) {
        block->warps[i].acquired = acquired;
        block->warps[i].released = released;
    }
}

void ordering_warp_sync(Warp *warp, uint32_t mask) {
    if (!warp->run->checks_races)
        return;
    uint32_t clock = tick(warp->block);
    if (!(warp->live & ~mask)) {
        warp->sync_clock = clock;
        return;
    }
    if (!warp->lane_clocks)
        warp->lane_clocks = alloc_zeroed(WARP_SIZE, sizeof *warp->lane_clocks);
    uint32_t known[WARP_SIZE] = {0};
    EACH_LANE(lane, mask) {
        for (uint32_t other = 0; other < WARP_SIZE; other++)
            if (warp->lane_clocks[lane][other] > known[other])
                known[other] = warp->lane_clocks[lane][other];
        known[lane] = clock;
    }
    EACH_LANE(lane, mask) {
        memcpy(warp->lane_clocks[lane], known, sizeof known);
    }
}

void ordering_exchange(Warp *warp) {
    if (warp->run->checks_races)
        warp->read_clock = tick(warp->block);
}

static void release(Warp *warp, uint32_t unit, uint32_t clock) {
    warp->released = vector_clock_raise(&warp->run->knowledge, warp->released,
                                        key_of(warp->block->index, unit), clock);
}

// A fence passes on the lanes' own accesses, and all that they know to come before them.
void ordering_fence(Warp *warp, uint32_t mask, bool block_scope) {
    if (!warp->run->checks_races)
        return;
    uint32_t clock = tick(warp->block), scope = block_scope ? UNIT_NEAR : 0;
    bool is_whole = !(warp->live & ~mask);
    release(warp, scope | UNIT_BLOCK, warp->block->barrier_clock);
    release(warp, scope | (UNIT_WARPS + warp->index), is_whole ? clock : warp->sync_clock);
    EACH_LANE(lane, is_whole ? 0 : mask) {
        release(warp, scope | thread_of(warp, lane), clock);
        for (uint32_t other = 0; warp->lane_clocks && other < WARP_SIZE; other++)
            release(warp, scope | thread_of(warp, other), warp->lane_clocks[lane][other]);
    }
    warp->released = vector_clock_join(&warp->run->knowledge, warp->released, warp->acquired);
}

// Flags are told apart by word.
static uint64_t flag_key(const Warp *warp, Space space, uint64_t address) {
    return hash_word(address / 4, space == SPACE_SHARED ? warp->block->index + 1 : 0) | 1;
}

void ordering_release(Warp *warp, Space space, uint64_t address) {
    LaunchState *run = warp->run;
    if (!warp->released)
        return;
    uint64_t key = flag_key(warp, space, address);
    bool has_room = run->flags.count < MAX_FLAGS || map_find(&run->flags, key);
    uint64_t *flag = map_insert(&run->flags, has_room ? key : 0);
    *flag = vector_clock_join(&run->knowledge, (VectorClock)*flag, warp->released);
}

void ordering_acquire(Warp *warp, Space space, uint64_t address) {
    LaunchState *run = warp->run;
    const uint64_t *flag = map_find(&run->flags, flag_key(warp, space, address));
    flag = flag ? flag : map_find(&run->flags, 0);
    if (flag)
        warp->acquired = vector_clock_join(&run->knowledge, warp->acquired, (VectorClock)*flag);
}

static bool is_known(const Warp *warp, ThreadSite earlier, uint32_t clock, uint32_t scope) {
    const uint32_t units[] = {UNIT_BLOCK, UNIT_WARPS + earlier.thread / WARP_SIZE, earlier.thread};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (clock < vector_clock_get(&warp->run->knowledge, warp->acquired,
                                     key_of(earlier.block, scope | units[i])))
            return true;
    return false;
}

static bool precedes_in_warp(uint32_t other, uint32_t clock, bool is_read, const Warp *warp,
                             uint32_t lane) {
    return other == lane || clock < warp->sync_clock || (is_read && clock < warp->read_clock) ||
           (warp->lane_clocks && clock < warp->lane_clocks[lane][other]);
}

bool happens_before(ThreadSite earlier, uint32_t clock, bool is_read, const Warp *warp,
                    uint32_t lane) {
    if (earlier.block != warp->block->index)
        return is_known(warp, earlier, clock, 0);
    if (clock < warp->block->barrier_clock)
        return true;
    if (earlier.thread / WARP_SIZE == warp->index &&
        precedes_in_warp(earlier.thread % WARP_SIZE, clock, is_read, warp, lane))
        return true;
    return is_known(warp, earlier, clock, 0) || is_known(warp, earlier, clock, UNIT_NEAR);
}
