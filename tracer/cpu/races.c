// Each word of memory has a cell, which remembers its last store and two other accesses as stamps.
// From the top bit down a stamp is: block, clock, thread, the access's number in the plan, a bit
// for each byte touched, and a bit for having written. Zero is no access.
#include "tracer/cpu/races.h"

#include "tracer/cpu/findings.h"
#include "tracer/cpu/ordering.h"
#include "tracer/cpu/shadow_memory.h"

#include <stdlib.h>

enum { STAMP_WROTE = 1, STAMP_BYTES = 15 << 1, SITE_SHIFT = 5 };

// One instruction's access, as every lane's check needs it.
typedef struct {
    Warp *warp;
    uint32_t pc;
    Space space;
    uint64_t first, settled; // stamps in this range are before the block's last barrier
    uint64_t identity;
    uint64_t stamp;     // of lane 0, with no bytes
    uint32_t unchanged; // lanes
} Check;

static uint32_t bits_for(uint64_t count) {
    return count > 1 ? 64 - (uint32_t)__builtin_clzll(count - 1) : 1;
}

void races_begin(LaunchState *run) {
    EpochLayout *layout = &run->stamps;
    layout->thread_shift = SITE_SHIFT + bits_for(run->plan->accesses.count);
    layout->clock_shift = layout->thread_shift + bits_for(run->thread_count);
    layout->block_shift = 64 - bits_for(dim3_volume(run->launch->grid));
    uint32_t clock_bits = layout->block_shift - layout->clock_shift;
    layout->last_clock = (clock_bits >= 32 ? UINT32_MAX : (1U << clock_bits)) - 1;
    layout->identity = UINT64_MAX << layout->block_shift | (((uint64_t)1 << layout->clock_shift) -
                                                            ((uint64_t)1 << layout->thread_shift));
}

static uint64_t field(uint64_t stamp, uint32_t low, uint32_t high) {
    return stamp >> low & (((uint64_t)1 << (high - low)) - 1);
}

static ThreadSite actor_in(const LaunchState *run, uint64_t stamp) {
    const EpochLayout *layout = &run->stamps;
    return (ThreadSite){stamp >> layout->block_shift,
                        (uint32_t)field(stamp, layout->thread_shift, layout->clock_shift),
                        run->plan->accesses.items[field(stamp, SITE_SHIFT, layout->thread_shift)]};
}

void races_end(LaunchState *run) {
    race_cells_close_all(run);
    free(run->knowledge.items);
    map_free(&run->flags);
}

// Whether the access is meant to meet others. Before std::atomic came to CUDA, flags were volatile.
// But a volatile load of shared memory is more often the old way of summing within a warp.
static bool synchronizes(const Check *check, uint32_t pc, bool is_near) {
    const LaunchState *run = check->warp->run;
    const Instruction *access = &run->code[pc];
    uint32_t facts = run->plan->prepared[pc].facts;
    if (access->opcode > OP_ST || access->flags & FLAG_STRONG || facts & FACT_CAS_EXPECTED)
        return true;
    return access->flags & FLAG_VOLATILE && access->opcode == OP_LD &&
           facts & (is_near ? FACT_FEEDS_LOOP_BRANCH : FACT_FEEDS_BRANCH);
}

static bool stores_flag(const Check *check, uint32_t pc) {
    const Instruction *access = &check->warp->run->code[pc];
    return access->opcode == OP_ST && access->flags & (FLAG_VOLATILE | FLAG_STRONG);
}

static bool is_polled(const Check *check, const ShadowCell *cell, bool is_near) {
    for (size_t i = 0; i < COUNT_OF(cell->others); i++)
        if (cell->others[i] &&
            synchronizes(check, actor_in(check->warp->run, cell->others[i]).pc, is_near))
            return true;
    return false;
}

static bool may_meet(const Check *check, const ShadowCell *cell, ThreadSite earlier) {
    const Warp *warp = check->warp;
    bool is_near = check->space == SPACE_SHARED || (earlier.block == warp->block->index &&
                                                    earlier.thread / WARP_SIZE == warp->index);
    bool one = synchronizes(check, earlier.pc, is_near);
    bool other = synchronizes(check, check->pc, is_near);
    if (!(one || stores_flag(check, earlier.pc)) || !(other || stores_flag(check, check->pc)))
        return false;
    return one || other || is_polled(check, cell, is_near);
}

// The last block resets the counter that it took its ticket from. Atomics on one place happen in
// one order, so a store that follows the latest of them follows them all.
static bool follows_ticket(const Check *check, const ShadowCell *cell, ThreadSite earlier,
                           ThreadSite later) {
    const LaunchState *run = check->warp->run;
    if (!cell->others[1] || run->code[later.pc].opcode != OP_ST ||
        run->code[earlier.pc].opcode <= OP_ST)
        return false;
    ThreadSite ticket = actor_in(run, cell->others[1]);
    uint64_t clock = field(cell->others[1], run->stamps.clock_shift, run->stamps.block_shift);
    return run->code[ticket.pc].opcode == OP_ATOM &&
           happens_before(ticket, (uint32_t)clock, false, check->warp, later.thread % WARP_SIZE);
}

// The rare case: the quick tests do not show that the earlier stamp is harmless.
static __attribute__((noinline)) void examine(const Check *check, const ShadowCell *cell,
                                              uint64_t stamp, uint64_t now, uint64_t address,
                                              bool is_unchanged) {
    Warp *warp = check->warp;
    const LaunchState *run = warp->run;
    if (!(stamp & now & STAMP_BYTES) || !((stamp | now) & STAMP_WROTE))
        return;
    ThreadSite earlier = actor_in(run, stamp), later = actor_in(run, now);
    uint32_t clock = (uint32_t)field(stamp, run->stamps.clock_shift, run->stamps.block_shift);
    if (may_meet(check, cell, earlier) || follows_ticket(check, cell, earlier, later) ||
        happens_before(earlier, clock, !(stamp & STAMP_WROTE), warp, later.thread % WARP_SIZE))
        return;
    finding_race(warp, (Race){earlier, later, check->space, address, is_unchanged});
}

static inline bool is_settled(const Check *check, uint64_t stamp, uint64_t now) {
    return stamp - check->first < check->settled || (check->first && !stamp) ||
           !((stamp ^ now) & check->identity);
}

static void check_store(const Check *check, ShadowCell *cell, uint64_t now, uint64_t address,
                        bool is_unchanged) {
    if (!is_settled(check, cell->store, now))
        examine(check, cell, cell->store, now, address, is_unchanged);
    if (!is_settled(check, cell->others[0], now))
        examine(check, cell, cell->others[0], now, address, false);
    if (!is_settled(check, cell->others[1], now))
        examine(check, cell, cell->others[1], now, address, false);
    cell->store = now;
}

static void check_other(const Check *check, ShadowCell *cell, uint64_t now, uint64_t address) {
    if (!is_settled(check, cell->store, now))
        examine(check, cell, cell->store, now, address, false);
    uint64_t first = cell->others[0], second = cell->others[1];
    // Only a load and an atomic can race here. Nor does one of them stand in for the other.
    if ((first ^ now) & STAMP_WROTE && !is_settled(check, first, now))
        examine(check, cell, first, now, address, false);
    if ((second ^ now) & STAMP_WROTE && !is_settled(check, second, now))
        examine(check, cell, second, now, address, false);
    bool is_alike = !((first ^ now) & STAMP_WROTE);
    bool is_dead = !first || (check->space == SPACE_SHARED && first < check->settled);
    cell->others[!(is_dead || (is_alike && is_settled(check, first, now)))] = now;
}

static uint64_t warp_stamp(const Warp *warp, uint32_t pc) {
    const EpochLayout *layout = &warp->run->stamps;
    return warp->block->index << layout->block_shift |
           (uint64_t)warp->block->clock << layout->clock_shift |
           (uint64_t)thread_of(warp, 0) << layout->thread_shift |
           (uint64_t)warp->run->plan->prepared[pc].access << SITE_SHIFT;
}

// Earlier blocks that used the same shared memory have lower stamps, which count as settled.
static Check begin_check(Warp *warp, uint32_t pc, Space space, uint32_t unchanged) {
    const EpochLayout *layout = &warp->run->stamps;
    uint64_t base = warp->block->index << layout->block_shift;
    uint64_t first = space == SPACE_SHARED ? 0 : base;
    uint64_t end = base | (uint64_t)warp->block->barrier_clock << layout->clock_shift;
    return (Check){warp,     pc, space, first, end - first, layout->identity, warp_stamp(warp, pc),
                   unchanged};
}

// Remembers a plain load or store, unless the cell has a stamp that takes a closer look.
SPECIALIZED bool stamp_if_quiet(const Check *check, ShadowCell *cell, uint64_t now, bool is_store) {
    if (!is_settled(check, cell->store, now))
        return false;
    bool is_first_free = is_settled(check, cell->others[0], now);
    if (is_store ? !is_first_free || !is_settled(check, cell->others[1], now)
                 : (cell->others[0] | cell->others[1]) & STAMP_WROTE)
        return false;
    if (is_store)
        cell->store = now;
    else if (is_first_free)
        cell->others[0] = now;
    else
        cell->others[1] = now;
    return true;
}

// For a whole warp at consecutive addresses of global memory. Gives the lanes that are still to do.
static uint32_t stamp_lines(const Check *check, const Region *region, const uint64_t *addresses,
                            uint64_t stamp) {
    LaunchState *run = check->warp->run;
    uint32_t width = instruction_width(&run->code[check->pc]), shift = region->storage->cell_shift;
    uint64_t first = (addresses[0] - region->start) >> shift;
    if (first % LINE_CELLS || !lanes_are_consecutive(addresses, width))
        return ALL_LANES;
    uint32_t spread = lanes_first(width >> shift), lanes = WARP_SIZE >> spread, rest = 0;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane += lanes) {
        ShadowLine *line = race_line(run, region->storage, first + (lane << spread));
        if (!line->cells && !line->first.store && !line->first.others[0])
            line->spread = spread;
        uint64_t now = stamp + (lane << run->stamps.thread_shift);
        if (line->cells || line->spread != spread ||
            !stamp_if_quiet(check, &line->first, now, stamp & STAMP_WROTE))
            rest |= lanes_below(lanes) << lane;
    }
    return rest;
}

// Checks one cell for each lane, so many bytes past the lane's address.
SPECIALIZED void check_cells(const Check *check, const Region *region, const uint64_t *addresses,
                             uint32_t mask, uint64_t byte, bool is_store, bool is_shared) {
    LaunchState *run = check->warp->run;
    Storage storage = *region->storage;
    uint64_t per_lane = (uint64_t)1 << run->stamps.thread_shift;
    uint64_t to_offset = region->offset - region->start + byte;
    const Check quick = {.first = is_shared ? 0 : check->first, check->settled, check->identity};
    uint64_t stamp = check->stamp | STAMP_BYTES | is_store;
    uint32_t unsure = 0;
    EACH_LANE(lane, mask) {
        ShadowCell *cell =
            race_cell(run, is_shared ? &storage : region->storage,
                      (addresses[lane] + to_offset) >> storage.cell_shift, is_shared);
        if (__builtin_expect(!stamp_if_quiet(&quick, cell, stamp + lane * per_lane, is_store),
                             false))
            unsure |= lane_bit(lane);
    }
    EACH_LANE(lane, unsure) {
        ShadowCell *cell = race_cell(
            run, region->storage, (addresses[lane] + to_offset) >> storage.cell_shift, is_shared);
        if (is_store)
            check_store(check, cell, stamp + lane * per_lane, addresses[lane] + byte,
                        lanes_have(check->unchanged, lane));
        else
            check_other(check, cell, stamp + lane * per_lane, addresses[lane] + byte);
    }
}

// A plain load or store of whole cells, which is nearly every access.
static void check_plain(const Check *check, const Region *region, const uint64_t *addresses,
                        uint32_t mask) {
    const Instruction *access = &check->warp->run->code[check->pc];
    bool is_store = access->opcode == OP_ST, is_shared = check->space == SPACE_SHARED;
    if (!is_shared && mask == ALL_LANES)
        mask = stamp_lines(check, region, addresses, check->stamp | STAMP_BYTES | is_store);
    for (uint32_t byte = 0; mask && byte < instruction_width(access);
         byte += 1U << region->storage->cell_shift) {
        if (is_shared && is_store)
            check_cells(check, region, addresses, mask, byte, true, true);
        else if (is_shared)
            check_cells(check, region, addresses, mask, byte, false, true);
        else if (is_store)
            check_cells(check, region, addresses, mask, byte, true, false);
        else
            check_cells(check, region, addresses, mask, byte, false, false);
    }
}

static void check_lane(const Check *check, const Region *region, uint32_t lane, uint64_t address,
                       bool is_unchanged) {
    Warp *warp = check->warp;
    const Instruction *access = &warp->run->code[check->pc];
    uint32_t width = instruction_width(access), shift = region->storage->cell_shift;
    bool is_flag = access->opcode > OP_ST || access->flags & (FLAG_VOLATILE | FLAG_STRONG);
    bool writes = access->opcode != OP_LD && !(access->mode == MODE_CAS && is_unchanged);
    uint64_t offset = address - region->start + region->offset;
    uint64_t bytes = width < 1U << shift ? ((1U << width) - 1) << (offset % 4 + 1) : STAMP_BYTES;
    uint64_t now = check->stamp | (uint64_t)lane << warp->run->stamps.thread_shift | bytes | writes;
    for (uint32_t byte = 0; byte < width; byte += 1U << shift) {
        if (is_flag && access->opcode != OP_ST && access->opcode != OP_RED &&
            warp->run->flags.count)
            ordering_acquire(warp, check->space, address + byte);
        ShadowCell *cell = race_cell(warp->run, region->storage, (offset + byte) >> shift,
                                     check->space == SPACE_SHARED);
        if (access->opcode == OP_ST)
            check_store(check, cell, now, address + byte, is_unchanged);
        else
            check_other(check, cell, now, address + byte);
        if (is_flag && writes)
            ordering_release(warp, check->space, address + byte);
    }
}

void races_check(Warp *warp, uint32_t pc, const Region *region, const uint64_t *addresses,
                 uint32_t mask, uint32_t unchanged) {
    const Instruction *access = &warp->run->code[pc];
    if (!region->storage->pages && !region->storage->cells)
        race_cells_open(warp->run, region->storage, region->space);
    warp->block->has_stamped = true;
    Check check = begin_check(warp, pc, region->space, unchanged);
    bool is_plain = !(access->flags & (FLAG_VOLATILE | FLAG_STRONG)) &&
                    instruction_width(access) >> region->storage->cell_shift;
    if (is_plain && access->opcode <= OP_ST) {
        check_plain(&check, region, addresses, mask);
    } else {
        EACH_LANE(lane, mask) {
            check_lane(&check, region, lane, addresses[lane], lanes_have(unchanged, lane));
        }
    }
}
