// Each word of memory has a cell, which remembers its last store and two other accesses as stamps.
// From the top bit down a stamp is: block, clock, thread, the access's number in the plan, a bit
// for each byte touched, and a bit for having written. Zero is no access.
#include "tracer/cpu/races.h"

#include "tracer/cpu/findings.h"
#include "tracer/cpu/ordering.h"

#include <stdlib.h>
#include <string.h>

enum { STAMP_WROTE = 1, STAMP_BYTES = 15 << 1, SITE_SHIFT = 5 };
enum { PAGE_SHIFT = 10, PAGE_CELLS = 1 << PAGE_SHIFT, WORD_SHIFT = 2 };
// Past this much global memory, stores to different bytes of a word can hide a race from each
// other.
#define MAX_BYTEWISE_BYTES MIB(4)

typedef struct RaceCell {
    uint64_t store;
    uint64_t others[2]; // loads and atomics: the earliest that is still unordered, and the latest
} RaceCell;

// One instruction's access, as every lane's check needs it.
typedef struct {
    Warp *warp;
    uint32_t at;
    Space space;
    uint64_t first, settled; // stamps in this range are before the block's last barrier
    uint64_t identity;
} Check;

static uint32_t bits_for(uint64_t count) {
    return count > 1 ? 64 - (uint32_t)__builtin_clzll(count - 1) : 1;
}

void races_begin(Run *run) {
    StampLayout *layout = &run->stamps;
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

static Actor actor_in(const Run *run, uint64_t stamp) {
    const StampLayout *layout = &run->stamps;
    return (Actor){stamp >> layout->block_shift,
                   (uint32_t)field(stamp, layout->thread_shift, layout->clock_shift),
                   run->plan->accesses.items[field(stamp, SITE_SHIFT, layout->thread_shift)]};
}

static size_t cell_count(const Storage *storage) {
    return (storage->size >> storage->cell_shift) + 1;
}

static void add_pages(Run *run, Storage *storage, Space space) {
    bool is_bytewise =
        run->plan->stores_bytes &&
        (space == SPACE_SHARED || run->bytewise_bytes + storage->size <= MAX_BYTEWISE_BYTES);
    run->bytewise_bytes += is_bytewise && space != SPACE_SHARED ? storage->size : 0;
    storage->cell_shift = is_bytewise ? 0 : WORD_SHIFT;
    storage->pages = alloc_zeroed(cell_count(storage) / PAGE_CELLS + 1, sizeof(RaceCell *));
    storage->listed = run->stamped.count;
    *LIST_ADD(run->stamped) = storage;
}

// A storage smaller than a page has just the cells it needs, as a kernel may allocate very many.
static RaceCell *new_page(Cpu *cpu, const Storage *storage) {
    if (cell_count(storage) < PAGE_CELLS)
        return alloc_zeroed(cell_count(storage), sizeof(RaceCell));
    if (cpu->spare_pages.count == 0)
        return alloc_zeroed(PAGE_CELLS, sizeof(RaceCell));
    return memset(cpu->spare_pages.items[--cpu->spare_pages.count], 0,
                  PAGE_CELLS * sizeof(RaceCell));
}

void races_forget(Run *run, Storage *storage) {
    if (!storage->pages)
        return;
    for (size_t i = 0; i <= cell_count(storage) / PAGE_CELLS; i++) {
        if (cell_count(storage) < PAGE_CELLS)
            free(storage->pages[i]);
        else if (storage->pages[i])
            *LIST_ADD(run->cpu->spare_pages) = storage->pages[i];
    }
    free((void *)storage->pages);
    storage->pages = NULL;
    Storage *last = run->stamped.items[--run->stamped.count];
    run->stamped.items[last->listed = storage->listed] = last;
}

void races_end(Run *run) {
    while (run->stamped.count > 0)
        races_forget(run, run->stamped.items[0]);
    free((void *)run->stamped.items);
    free(run->knowledge.items);
    map_free(&run->flags);
}

// Whether the access is meant to meet others. Before std::atomic came to CUDA, flags were volatile.
// But a volatile load of shared memory is more often the old way of summing within a warp.
static bool synchronizes(const Check *check, uint32_t at, bool is_near) {
    const Run *run = check->warp->run;
    const Instruction *access = &run->code[at];
    uint32_t roles = run->plan->prepared[at].roles;
    if (access->opcode > OP_ST || access->flags & FLAG_STRONG || roles & ROLE_CAS_GUESS)
        return true;
    return access->flags & FLAG_VOLATILE && access->opcode == OP_LD &&
           roles & (is_near ? ROLE_STEERS_LOOP : ROLE_STEERS);
}

static bool stores_flag(const Check *check, uint32_t at) {
    const Instruction *access = &check->warp->run->code[at];
    return access->opcode == OP_ST && access->flags & (FLAG_VOLATILE | FLAG_STRONG);
}

static bool is_polled(const Check *check, const RaceCell *cell, bool is_near) {
    for (size_t i = 0; i < COUNT_OF(cell->others); i++)
        if (cell->others[i] &&
            synchronizes(check, actor_in(check->warp->run, cell->others[i]).at, is_near))
            return true;
    return false;
}

static bool may_meet(const Check *check, const RaceCell *cell, Actor earlier) {
    const Warp *warp = check->warp;
    bool is_near = check->space == SPACE_SHARED || (earlier.block == warp->block->index &&
                                                    earlier.thread / WARP_SIZE == warp->index);
    bool one = synchronizes(check, earlier.at, is_near);
    bool other = synchronizes(check, check->at, is_near);
    if (!(one || stores_flag(check, earlier.at)) || !(other || stores_flag(check, check->at)))
        return false;
    return one || other || is_polled(check, cell, is_near);
}

// The last block resets the counter that it took its ticket from. Atomics on one place happen in
// one order, so a store that follows the latest of them follows them all.
static bool follows_ticket(const Check *check, const RaceCell *cell, Actor earlier, Actor later) {
    const Run *run = check->warp->run;
    if (!cell->others[1] || run->code[later.at].opcode != OP_ST ||
        run->code[earlier.at].opcode <= OP_ST)
        return false;
    Actor ticket = actor_in(run, cell->others[1]);
    uint64_t clock = field(cell->others[1], run->stamps.clock_shift, run->stamps.block_shift);
    return run->code[ticket.at].opcode == OP_ATOM &&
           ordering_precedes(ticket, (uint32_t)clock, false, check->warp, later.thread % WARP_SIZE);
}

// The rare case: the quick tests do not show that the earlier stamp is harmless.
static __attribute__((noinline)) void examine(const Check *check, const RaceCell *cell,
                                              uint64_t stamp, uint64_t now, uint64_t address,
                                              bool is_unchanged) {
    Warp *warp = check->warp;
    const Run *run = warp->run;
    if (!(stamp & now & STAMP_BYTES) || !((stamp | now) & STAMP_WROTE))
        return;
    Actor earlier = actor_in(run, stamp), later = actor_in(run, now);
    uint32_t clock = (uint32_t)field(stamp, run->stamps.clock_shift, run->stamps.block_shift);
    if (may_meet(check, cell, earlier) || follows_ticket(check, cell, earlier, later) ||
        ordering_precedes(earlier, clock, !(stamp & STAMP_WROTE), warp, later.thread % WARP_SIZE))
        return;
    finding_race(warp, (Race){earlier, later, check->space, address, is_unchanged});
}

static inline bool is_settled(const Check *check, uint64_t stamp, uint64_t now) {
    return stamp - check->first < check->settled || !stamp || !((stamp ^ now) & check->identity);
}

static inline void check_store(const Check *check, RaceCell *cell, uint64_t now, uint64_t address,
                               bool is_unchanged) {
    if (!is_settled(check, cell->store, now))
        examine(check, cell, cell->store, now, address, is_unchanged);
    if (!is_settled(check, cell->others[0], now))
        examine(check, cell, cell->others[0], now, address, false);
    if (!is_settled(check, cell->others[1], now))
        examine(check, cell, cell->others[1], now, address, false);
    cell->store = now;
}

static inline void check_other(const Check *check, RaceCell *cell, uint64_t now, uint64_t address) {
    if (!is_settled(check, cell->store, now))
        examine(check, cell, cell->store, now, address, false);
    uint64_t first = cell->others[0], second = cell->others[1];
    if ((first | second | now) & STAMP_WROTE) {
        if (!is_settled(check, first, now))
            examine(check, cell, first, now, address, false);
        if (!is_settled(check, second, now))
            examine(check, cell, second, now, address, false);
    }
    cell->others[!is_settled(check, first, now) || first & ~now & STAMP_WROTE] = now;
}

static inline RaceCell *cell_at(Cpu *cpu, Storage *storage, uint64_t index) {
    RaceCell **page = &storage->pages[index >> PAGE_SHIFT];
    if (!*page)
        *page = new_page(cpu, storage);
    return *page + index % PAGE_CELLS;
}

static uint64_t warp_stamp(const Warp *warp, uint32_t at) {
    const StampLayout *layout = &warp->run->stamps;
    return warp->block->index << layout->block_shift |
           (uint64_t)warp->block->clock << layout->clock_shift |
           (uint64_t)thread_of(warp, 0) << layout->thread_shift |
           (uint64_t)warp->run->plan->prepared[at].access << SITE_SHIFT;
}

// Earlier blocks that used the same shared memory have lower stamps, which count as settled.
static Check begin_check(Warp *warp, uint32_t at, Space space) {
    const StampLayout *layout = &warp->run->stamps;
    uint64_t base = warp->block->index << layout->block_shift;
    uint64_t first = space == SPACE_SHARED ? 0 : base;
    uint64_t end = base | (uint64_t)warp->block->barrier_clock << layout->clock_shift;
    return (Check){warp, at, space, first, end - first, layout->identity};
}

// A plain load or store of whole cells, which is nearly every access.
static inline __attribute__((always_inline)) void
check_plain(const Check *check, const Region *region, const uint64_t *addresses, uint32_t mask,
            uint32_t unchanged, bool is_store) {
    const Run *run = check->warp->run;
    Storage *storage = region->storage;
    uint32_t shift = storage->cell_shift, thread_shift = run->stamps.thread_shift;
    uint32_t cells = instruction_width(&run->code[check->at]) >> shift;
    uint64_t stamp = warp_stamp(check->warp, check->at) | STAMP_BYTES | is_store;
    uint64_t to_offset = region->offset - region->start;
    const Check own = *check;
    for (uint32_t i = 0; i < cells; i++) {
        EACH_LANE(lane, mask) {
            uint64_t address = addresses[lane] + (i << shift);
            uint64_t now = stamp | (uint64_t)lane << thread_shift;
            RaceCell *cell = cell_at(run->cpu, storage, (address + to_offset) >> shift);
            if (is_store)
                check_store(&own, cell, now, address, lanes_have(unchanged, lane));
            else
                check_other(&own, cell, now, address);
        }
    }
}

static void check_lane(const Check *check, const Region *region, uint32_t lane, uint64_t address,
                       bool is_unchanged) {
    Warp *warp = check->warp;
    const Instruction *access = &warp->run->code[check->at];
    uint32_t width = instruction_width(access), shift = region->storage->cell_shift;
    bool is_flag = access->opcode > OP_ST || access->flags & (FLAG_VOLATILE | FLAG_STRONG);
    bool writes = access->opcode != OP_LD && !(access->mode == MODE_CAS && is_unchanged);
    uint64_t offset = address - region->start + region->offset;
    uint64_t bytes = width < 1U << shift ? ((1U << width) - 1) << (offset % 4 + 1) : STAMP_BYTES;
    uint64_t now = warp_stamp(warp, check->at) | (uint64_t)lane << warp->run->stamps.thread_shift |
                   bytes | writes;
    for (uint32_t byte = 0; byte < width; byte += 1U << shift) {
        if (is_flag && access->opcode != OP_ST && access->opcode != OP_RED &&
            warp->run->flags.count)
            ordering_learn(warp, check->space, address + byte);
        RaceCell *cell = cell_at(warp->run->cpu, region->storage, (offset + byte) >> shift);
        if (access->opcode == OP_ST)
            check_store(check, cell, now, address + byte, is_unchanged);
        else
            check_other(check, cell, now, address + byte);
        if (is_flag && writes)
            ordering_publish(warp, check->space, address + byte);
    }
}

void races_check(Warp *warp, uint32_t at, const Region *region, const uint64_t *addresses,
                 uint32_t mask, uint32_t unchanged) {
    const Instruction *access = &warp->run->code[at];
    if (!region->storage->pages)
        add_pages(warp->run, region->storage, region->space);
    warp->block->has_stamped = true;
    Check check = begin_check(warp, at, region->space);
    bool is_plain = !(access->flags & (FLAG_VOLATILE | FLAG_STRONG)) &&
                    instruction_width(access) >> region->storage->cell_shift;
    if (is_plain && access->opcode == OP_LD) {
        check_plain(&check, region, addresses, mask, unchanged, false);
    } else if (is_plain && access->opcode == OP_ST) {
        check_plain(&check, region, addresses, mask, unchanged, true);
    } else {
        EACH_LANE(lane, mask) {
            check_lane(&check, region, lane, addresses[lane], lanes_have(unchanged, lane));
        }
    }
}
