#include "tracer/cpu/check/race_cells.h"

#include "tracer/cpu/check/async_copies.h"
#include "tracer/cpu/check/happens_before.h"
#include "tracer/cpu/check/harmless_reads.h"
#include "tracer/cpu/diagnose/races.h"

typedef enum { PLAIN_LOAD, PLAIN_STORE, PLAIN_ATOMIC } PlainKind;

// What the checks of all lanes of one access have in common.
typedef struct {
    // The `ordered_count` epochs from `ordered_start` on are before the block's last barrier.
    uint64_t ordered_start, ordered_count;
    uint64_t identity; // as in the layout
    uint64_t epoch;    // of lane 0, with no bytes
    const CellAccess *access;
    const LaunchState *launch;
    GlobalRaceState *global;
    Warp *warp;
    uint32_t pc;
    bool is_shared, is_clean;
} RaceCheck;

static uint64_t field(uint64_t epoch, uint32_t low, uint32_t high) {
    return epoch >> low & (((uint64_t)1 << (high - low)) - 1);
}

static ThreadSite epoch_site(const RaceCheck *check, uint64_t epoch) {
    const EpochLayout *layout = &check->global->layout;
    return (ThreadSite){
        epoch >> layout->block_shift,
        (uint32_t)field(epoch, layout->thread_shift, layout->clock_shift),
        check->launch->plan->accesses.items[field(epoch, ACCESS_SHIFT, layout->thread_shift)]};
}

static uint32_t epoch_clock(const RaceCheck *check, uint64_t epoch) {
    return (uint32_t)field(epoch, check->global->layout.clock_shift,
                           check->global->layout.block_shift);
}

// Whether the access is a synchronization, and so may be concurrent with others. Before CUDA had
// std::atomic, flags were volatile, so a volatile load that decides a branch counts. Within a warp
// or in shared memory it must decide a loop: there volatile is more often an old warp reduction.
static bool synchronizes(const RaceCheck *check, uint32_t pc, bool is_near) {
    const LaunchState *launch = check->launch;
    const Instruction *access = &launch->code[pc];
    uint32_t facts = launch->plan->instructions[pc].facts;
    if (opcode_has(access->opcode, OPCODE_ATOMIC) || access->flags & FLAG_STRONG ||
        facts & FACT_CAS_EXPECTED)
        return true;
    return access->flags & FLAG_VOLATILE && access->opcode == OP_LD &&
           facts & (FACT_STEERS_LOOP | (is_near ? 0 : FACT_FEEDS_BRANCH));
}

static bool stores_flag(const RaceCheck *check, uint32_t pc) {
    const Instruction *access = &check->launch->code[pc];
    return access->opcode == OP_ST && access->flags & (FLAG_VOLATILE | FLAG_STRONG);
}

static bool is_polled(const RaceCheck *check, const ShadowCell *cell, bool is_near) {
    for (size_t i = 0; i < COUNT_OF(cell->others); i++)
        if (cell->others[i] && synchronizes(check, epoch_site(check, cell->others[i]).pc, is_near))
            return true;
    return false;
}

// Whether both accesses use the word as a flag or a counter.
static bool may_be_concurrent(const RaceCheck *check, const ShadowCell *cell, ThreadSite earlier) {
    const Warp *warp = check->warp;
    if (is_out_of_scope(warp->launch, earlier, thread_site(warp, check->pc, 0)))
        return false;
    bool is_near = check->is_shared || (earlier.block == warp->block->index &&
                                        earlier.thread / WARP_SIZE == warp->index);
    bool one = synchronizes(check, earlier.pc, is_near);
    bool other = synchronizes(check, check->pc, is_near);
    if (!(one || stores_flag(check, earlier.pc)) || !(other || stores_flag(check, check->pc)))
        return false;
    return one || other || is_polled(check, cell, is_near);
}

// The last block may reset the counter that it took its ticket from. Atomics on one word have a
// total order, so a store that happens after the latest of them happens after them all.
static bool follows_last_atomic(const RaceCheck *check, const ShadowCell *cell, ThreadSite earlier,
                                ThreadSite later) {
    const Instruction *code = check->launch->code;
    if (!cell->others[1] || code[later.pc].opcode != OP_ST ||
        !opcode_has(code[earlier.pc].opcode, OPCODE_ATOMIC))
        return false;
    ThreadSite last = epoch_site(check, cell->others[1]);
    return code[last.pc].opcode == OP_ATOM && !is_out_of_scope(check->launch, earlier, last) &&
           happens_before(last, epoch_clock(check, cell->others[1]), false, check->warp,
                          later.thread % WARP_SIZE);
}

// The slow path, for an earlier epoch that is_plainly_ordered does not clear.
static __attribute__((noinline)) void examine(RaceCheck *check, const ShadowCell *cell,
                                              uint64_t epoch, uint64_t now, uint64_t address,
                                              bool is_unchanged) {
    if (!(epoch & now & EPOCH_BYTES) || !((epoch | now) & EPOCH_WRITES))
        return;
    if (!check->warp) {
        check->is_clean = false;
        return;
    }
    ThreadSite earlier = epoch_site(check, epoch), later = epoch_site(check, now);
    if (may_be_concurrent(check, cell, earlier) ||
        follows_last_atomic(check, cell, earlier, later) ||
        happens_before(earlier, epoch_clock(check, epoch), !(epoch & EPOCH_WRITES), check->warp,
                       later.thread % WARP_SIZE))
        return;
    check->is_clean = false;
    const Region *region = check->access->region;
    // That has a check of its own.
    if (check->is_shared && check->launch->code[earlier.pc].flags & FLAG_ASYNC &&
        async_copy_is_in_flight(check->warp->block, address - region->start + region->offset))
        return;
    Race race = {earlier, later, region->space, address, .is_unchanged = is_unchanged};
    const Instruction *code = check->launch->code;
    if ((code[earlier.pc].flags | code[later.pc].flags) & FLAG_ASYNC)
        race.waits = async_copy_waits(check->warp->block);
    race.excuse = harmless_read_excuse(check->warp, region, race);
    report_race(check->warp->block, race);
}

// The fast path: the epoch is from before the block's last barrier, is empty, or is this thread's.
static inline bool is_plainly_ordered(const RaceCheck *check, uint64_t epoch, uint64_t now) {
    return epoch - check->ordered_start < check->ordered_count ||
           (check->ordered_start && !epoch) || !((epoch ^ now) & check->identity);
}

// What shared memory's cells have from before the last barrier depends on which accesses
// race_paths.c skipped, and on the blocks that the Block ran before. So it must not count.
static inline void forget_ordered(const RaceCheck *check, ShadowCell *cell) {
    uint64_t lowest = check->is_shared ? check->ordered_count : 0;
    cell->store = cell->store < lowest ? 0 : cell->store;
    for (size_t i = 0; i < COUNT_OF(cell->others); i++)
        cell->others[i] = cell->others[i] < lowest ? 0 : cell->others[i];
}

static void check_store(RaceCheck *check, ShadowCell *cell, uint64_t now, uint64_t address,
                        bool is_unchanged) {
    forget_ordered(check, cell);
    if (!is_plainly_ordered(check, cell->store, now))
        examine(check, cell, cell->store, now, address, is_unchanged);
    if (!is_plainly_ordered(check, cell->others[0], now))
        examine(check, cell, cell->others[0], now, address, false);
    if (!is_plainly_ordered(check, cell->others[1], now))
        examine(check, cell, cell->others[1], now, address, false);
    cell->store = now;
}

static void check_load_or_atomic(RaceCheck *check, ShadowCell *cell, uint64_t now,
                                 uint64_t address) {
    forget_ordered(check, cell);
    if (!is_plainly_ordered(check, cell->store, now))
        examine(check, cell, cell->store, now, address, false);
    uint64_t first = cell->others[0], second = cell->others[1];
    // Among the others, only a load and an atomic can race, or atomics of too narrow a scope. So
    // neither may replace the other.
    bool is_scoped = check->global->has_block_scope && !check->is_shared;
    if (((first ^ now) & EPOCH_WRITES || is_scoped) && !is_plainly_ordered(check, first, now))
        examine(check, cell, first, now, address, false);
    if (((second ^ now) & EPOCH_WRITES || is_scoped) && !is_plainly_ordered(check, second, now))
        examine(check, cell, second, now, address, false);
    bool is_same_kind = !((first ^ now) & EPOCH_WRITES);
    uint64_t *slot =
        &cell->others[!(!first || (is_same_kind && is_plainly_ordered(check, first, now)))];
    // An access of the other kind that happens before this one can take the store's place: whatever
    // races with that store also races with one of the two.
    bool is_other_kind = *slot && (*slot ^ now) & EPOCH_WRITES;
    check->is_clean &= check->warp || !is_other_kind;
    if (is_other_kind && check->warp &&
        happens_before(epoch_site(check, *slot), epoch_clock(check, *slot), !(*slot & EPOCH_WRITES),
                       check->warp, epoch_site(check, now).thread % WARP_SIZE) &&
        !((*slot ^ now) & EPOCH_BYTES) && !(cell->store & ~now & EPOCH_BYTES))
        cell->store = *slot;
    *slot = now;
}

// Remembers an access to a whole cell, unless the cell has an epoch that needs the slow path.
SPECIALIZED bool try_fast_path(const RaceCheck *check, ShadowCell *cell, uint64_t now,
                               PlainKind kind) {
    if (check->is_shared)
        forget_ordered(check, cell);
    uint64_t first = cell->others[0], second = cell->others[1];
    bool is_first_free = is_plainly_ordered(check, first, now);
    bool has_rival = kind == PLAIN_STORE ? !is_first_free || !is_plainly_ordered(check, second, now)
                     : kind == PLAIN_LOAD ? (first | second) & EPOCH_WRITES
                                          : (first && !(first & EPOCH_WRITES)) ||
                                                (second && !(second & EPOCH_WRITES));
    if (has_rival || !is_plainly_ordered(check, cell->store, now))
        return false;
    if (kind == PLAIN_STORE)
        cell->store = now;
    else if (is_first_free)
        cell->others[0] = now;
    else
        cell->others[1] = now;
    return true;
}

// For a whole warp at consecutive addresses of global memory: checks a line at a time. Returns the
// lanes that are still to be checked.
static uint32_t check_lines(const RaceCheck *check, PlainKind kind) {
    const CellAccess *access = check->access;
    ShadowPool *pool = &check->global->shadows;
    uint32_t shift = access->shadow->cell_shift;
    uint64_t first = pattern_address(access->pattern, access->offset, 0) >> shift;
    uint64_t epoch = check->epoch | EPOCH_BYTES | (kind != PLAIN_LOAD);
    if (first % LINE_CELLS)
        return ALL_LANES;
    uint32_t spread = lanes_first(access->pattern->width >> shift);
    uint32_t lanes = WARP_SIZE >> spread, rest = 0;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane += lanes) {
        ShadowLine *line = shadow_line(pool, access->shadow, first + (lane << spread));
        if (!line->cells && !line->first.store && !line->first.others[0])
            line->spread = spread;
        if (!line->cells && access->saves_cells)
            shadow_save(pool, &line->first, line);
        uint64_t now = epoch + (lane << check->global->layout.thread_shift);
        if (line->cells || line->spread != spread || !try_fast_path(check, &line->first, now, kind))
            rest |= lanes_below(lanes) << lane;
    }
    return rest;
}

SPECIALIZED ShadowCell *cell_at(const RaceCheck *check, const ShadowMemory *shadow, uint64_t offset,
                                bool is_shared) {
    ShadowPool *pool = &check->global->shadows;
    ShadowCell *cell = shadow_cell(pool, shadow, offset >> shadow->cell_shift, is_shared);
    if (!is_shared && check->access->saves_cells)
        shadow_save(pool, cell, NULL);
    return cell;
}

// Checks one cell for each lane, `byte` bytes past the lane's address.
SPECIALIZED void check_cells(RaceCheck *check, uint32_t mask, uint64_t byte, PlainKind kind,
                             bool is_shared) {
    const CellAccess *access = check->access;
    const LanePattern *pattern = access->pattern;
    // These two are copies, so that the compiler can keep them in registers.
    const ShadowMemory shadow = *access->shadow;
    const RaceCheck fast = {.ordered_start = is_shared ? 0 : check->ordered_start,
                            check->ordered_count,
                            check->identity,
                            .is_shared = is_shared};
    uint64_t per_lane = (uint64_t)1 << check->global->layout.thread_shift;
    uint64_t origin = access->offset + byte;
    uint64_t epoch = check->epoch | EPOCH_BYTES | (kind != PLAIN_LOAD);
    uint32_t slow = 0;
    EACH_LANE(lane, mask) {
        ShadowCell *cell = cell_at(check, is_shared ? &shadow : access->shadow,
                                   pattern_address(pattern, origin, lane), is_shared);
        if (__builtin_expect(!try_fast_path(&fast, cell, epoch + lane * per_lane, kind), false))
            slow |= lane_bit(lane);
    }
    EACH_LANE(lane, slow) {
        uint64_t offset = pattern_address(pattern, origin, lane), now = epoch + lane * per_lane;
        ShadowCell *cell = cell_at(check, access->shadow, offset, is_shared);
        if (kind == PLAIN_STORE)
            check_store(check, cell, now, access->start + offset,
                        lanes_have(access->unchanged, lane));
        else
            check_load_or_atomic(check, cell, now, access->start + offset);
    }
}

// An access to whole cells that acquires and releases nothing, which is nearly every access.
SPECIALIZED void check_plain(RaceCheck *check, PlainKind kind) {
    const LanePattern *pattern = check->access->pattern;
    uint32_t mask =
        pattern->is_consecutive && !check->is_shared ? check_lines(check, kind) : pattern->mask;
    for (uint32_t byte = 0; mask && byte < pattern->width;
         byte += 1U << check->access->shadow->cell_shift) {
        if (check->is_shared)
            check_cells(check, mask, byte, kind, true);
        else
            check_cells(check, mask, byte, kind, false);
    }
}

// A block that runs ahead has made no fence, so shared memory has no flags for it.
static bool has_flags(const RaceCheck *check) {
    bool is_ahead = check->is_shared && (!check->warp || check->warp->block->journal);
    return !is_ahead && check->global->flags.count > 0;
}

static void check_lane(RaceCheck *check, uint32_t lane) {
    const CellAccess *access = check->access;
    const Instruction *instruction = &check->launch->code[check->pc];
    Space space = access->pattern->space;
    uint32_t width = access->pattern->width, shift = access->shadow->cell_shift;
    bool is_unchanged = lanes_have(access->unchanged, lane);
    bool is_flag = access_may_be_flag(instruction);
    bool acquires = is_flag && instruction->destination_count > 0 &&
                    instruction->mode != MODE_ARRIVE && has_flags(check);
    bool writes = opcode_has(instruction->opcode, OPCODE_WRITES) &&
                  !(instruction->mode == MODE_CAS && is_unchanged);
    uint64_t offset = pattern_address(access->pattern, access->offset, lane);
    uint64_t bytes = width < 1U << shift ? ((1U << width) - 1) << (offset % 4 + 1) : EPOCH_BYTES;
    uint64_t now =
        check->epoch | (uint64_t)lane << check->global->layout.thread_shift | bytes | writes;
    for (uint32_t byte = 0; byte < width; byte += 1U << shift) {
        uint64_t address = access->start + offset + byte;
        if (acquires && check->warp)
            order_acquire(check->warp, space, address);
        else if (acquires && order_is_flag(check->global, address))
            check->is_clean = false;
        ShadowCell *cell = cell_at(check, access->shadow, offset + byte, check->is_shared);
        if (instruction->opcode == OP_ST)
            check_store(check, cell, now, address, is_unchanged);
        else
            check_load_or_atomic(check, cell, now, address);
        if (is_flag && writes && check->warp)
            order_release(check->warp, check->pc, space, address);
    }
}

// In shared memory, the epochs of all lower blocks count as ordered too: see races.c.
SPECIALIZED RaceCheck begin_check(const CellAccess *access) {
    const EpochLayout *layout = &access->global->layout;
    uint32_t pc = access->pattern->pc;
    bool is_shared = access->pattern->space == SPACE_SHARED;
    uint64_t base = access->block << layout->block_shift, start = is_shared ? 0 : base;
    uint64_t index = access->launch->plan->instructions[pc].access_index;
    return (RaceCheck){
        .ordered_start = start,
        .ordered_count = (base | (uint64_t)access->barrier_clock << layout->clock_shift) - start,
        .identity = layout->identity,
        .epoch = base | (uint64_t)access->clock << layout->clock_shift |
                 (uint64_t)access->warp_index * WARP_SIZE << layout->thread_shift |
                 index << ACCESS_SHIFT,
        .access = access,
        .launch = access->launch,
        .global = access->global,
        .warp = access->warp,
        .pc = pc,
        .is_shared = is_shared,
        .is_clean = true,
    };
}

bool cells_check(const CellAccess *access) {
    RaceCheck check = begin_check(access);
    const Instruction *instruction = &access->launch->code[check.pc];
    bool is_whole = access->pattern->width >> access->shadow->cell_shift;
    bool is_plain = is_whole && !access_may_be_flag(instruction);
    if (is_plain && instruction->opcode == OP_ST) {
        check_plain(&check, PLAIN_STORE);
    } else if (is_plain) {
        check_plain(&check, PLAIN_LOAD);
    } else if (is_whole && opcode_has(instruction->opcode, OPCODE_ATOMIC) &&
               instruction->mode != MODE_CAS && !access->global->has_block_scope &&
               !access->global->has_fences) {
        check_plain(&check, PLAIN_ATOMIC);
    } else {
        EACH_LANE(lane, access->pattern->mask) {
            check_lane(&check, lane);
        }
    }
    return check.is_clean;
}

void cells_set_store(const CellAccess *access) {
    uint64_t epoch = begin_check(access).epoch | EPOCH_BYTES | EPOCH_WRITES;
    uint32_t shift = access->shadow->cell_shift;
    EACH_LANE(lane, access->pattern->mask) {
        uint64_t first = pattern_address(access->pattern, access->offset, lane) >> shift;
        for (uint32_t i = 0; i < access->pattern->width >> shift; i++)
            access->shadow->cells[first + i].store =
                epoch | (uint64_t)lane << access->global->layout.thread_shift;
    }
}
