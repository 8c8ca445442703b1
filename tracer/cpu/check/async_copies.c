// The engine makes a copy at once. Here it stays in flight until its own thread waits for its
// group, or until some thread sees the end of the mbarrier's phase that it arrived in.
#include "tracer/cpu/check/async_copies.h"

#include "tracer/cpu/check/races.h"
#include "tracer/cpu/diagnose/races.h"
#include "tracer/cpu/state/registers.h"
#include "tracer/ptx/mbarrier.h"

#include <stdlib.h>
#include <string.h>

// Beyond this many of a warp's instructions, the oldest copy is taken to have ended.
enum { MAX_COPIES_IN_FLIGHT = 1024, WORD_BYTES = 4 };

// One cp.async of a warp.
typedef struct {
    uint32_t pc, mask; // the lanes whose copy is in flight
    uint64_t step;     // the block barriers before it
    Region region;
    uint64_t addresses[WARP_SIZE];
    uint32_t groups[WARP_SIZE]; // how many each lane had committed before
    uint32_t passed, wait_pc;   // lanes that a wait has left in flight, and the last such wait
    uint32_t tied;              // lanes that have arrived at an mbarrier
    uint64_t barriers[WARP_SIZE];
    uint32_t phases[WARP_SIZE];
} Copy;

typedef struct {
    LIST(Copy) copies; // oldest first
    uint32_t committed[WARP_SIZE];
    uint32_t arrivals[WARP_SIZE]; // how often each lane has tied its copies to an mbarrier
} WarpCopies;

typedef struct {
    uint16_t *owners; // for each word of shared memory, the thread that is copying to it, plus 1
    CopyWaits waits;
} BlockCopies;

static WarpCopies *warp_copies(const Warp *warp) {
    return warp->checker_state[CHECKER_ASYNC_COPIES];
}

static BlockCopies *block_copies(const Block *block) {
    return block->checker_state[CHECKER_ASYNC_COPIES];
}

static uint16_t *owner_of(const Block *block, const Region *region, uint64_t address) {
    return &block_copies(block)->owners[(address - region->start + region->offset) / WORD_BYTES];
}

bool async_copy_is_in_flight(const Block *block, uint64_t offset) {
    return block_copies(block)->owners[offset / WORD_BYTES] != 0;
}

CopyWaits async_copy_waits(const Block *block) {
    return block_copies(block)->waits;
}

static void set_owners(const Warp *warp, const Copy *copy, uint32_t mask, bool is_in_flight) {
    uint32_t words = instruction_width(&warp->launch->code[copy->pc]) / WORD_BYTES;
    EACH_LANE(lane, mask) {
        uint16_t *owners = owner_of(warp->block, &copy->region, copy->addresses[lane]);
        uint16_t thread = (uint16_t)(thread_of(warp, lane) + 1);
        for (uint16_t *owner = owners; owner < owners + words; owner++)
            if (is_in_flight || *owner == thread)
                *owner = is_in_flight ? thread : 0;
    }
}

static void end_lanes(const Warp *warp, Copy *copy, uint32_t mask) {
    set_owners(warp, copy, mask, false);
    copy->mask &= ~mask;
}

static void drop_ended(WarpCopies *state) {
    size_t kept = 0;
    for (size_t i = 0; i < state->copies.count; i++)
        if (state->copies.items[i].mask && kept++ < i)
            state->copies.items[kept - 1] = state->copies.items[i];
    state->copies.count = kept;
}

static void start_copy(Warp *warp, const MemoryAccess *store) {
    WarpCopies *state = warp_copies(warp);
    if (state->copies.count == MAX_COPIES_IN_FLIGHT) {
        end_lanes(warp, state->copies.items, state->copies.items[0].mask);
        drop_ended(state);
    }
    Copy *copy = LIST_ADD(state->copies);
    *copy = (Copy){store->pc, store->mask, warp->block->barriers_passed, .region = *store->region};
    memcpy(copy->addresses, store->addresses, sizeof copy->addresses);
    memcpy(copy->groups, state->committed, sizeof copy->groups);
    set_owners(warp, copy, copy->mask, true);
}

// To other threads, the copy is a store that its thread makes at the wait.
static void wait_for_groups(Warp *warp, uint32_t pc, uint32_t mask) {
    WarpCopies *state = warp_copies(warp);
    uint64_t left = register_read(warp, warp->launch->code[pc].sources[0], lanes_first(mask));
    block_copies(warp->block)->waits = WAITED_FOR_GROUP;
    for (Copy *copy = state->copies.items; copy < state->copies.items + state->copies.count;
         copy++) {
        uint32_t ended = 0;
        EACH_LANE(lane, mask & copy->mask) {
            ended |= state->committed[lane] - copy->groups[lane] > left ? lane_bit(lane) : 0;
        }
        copy->passed |= mask;
        copy->wait_pc = mask & copy->mask ? pc : copy->wait_pc;
        end_lanes(warp, copy, ended);
        races_move_store(
            warp, &(MemoryAccess){copy->pc, ended, &copy->region, .addresses = copy->addresses});
    }
    drop_ended(state);
}

static uint32_t phase_at(const Region *region, uint64_t address) {
    uint64_t word = 0;
    memcpy(&word, region->storage->bytes + (address - region->start + region->offset), sizeof word);
    return (uint32_t)(word >> MBARRIER_PHASE_SHIFT);
}

// Comes before the arrival, which may end the phase.
static void tie_to_barrier(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *arrival = &warp->launch->code[pc];
    WarpCopies *state = warp_copies(warp);
    EACH_LANE(lane, mask) {
        uint64_t window = 0,
                 address = register_read(warp, arrival->sources[0], lane) + arrival->offset;
        PtxSpace space = region_space(arrival->space, address, &window);
        Region region = region_find(warp, PTX_SHARED, address -= window);
        if (space != PTX_SHARED || !region_holds(&region, address, sizeof(uint64_t)))
            continue;
        state->arrivals[lane]++;
        for (size_t i = 0; i < state->copies.count; i++) {
            Copy *copy = &state->copies.items[i];
            if (!lanes_have(copy->mask & ~copy->tied, lane))
                continue;
            copy->tied |= lane_bit(lane);
            copy->barriers[lane] = address;
            copy->phases[lane] = phase_at(&region, address);
        }
    }
}

// The mbarrier orders what follows after the arrivals, and so after the copies' own stores.
static void see_phase(Block *block, uint64_t barrier, uint32_t phase) {
    EACH_WARP(warp, block) {
        WarpCopies *state = warp_copies(warp);
        for (size_t i = 0; i < state->copies.count; i++) {
            Copy *copy = &state->copies.items[i];
            uint32_t ended = 0;
            EACH_LANE(lane, copy->mask & copy->tied) {
                ended |= copy->barriers[lane] == barrier && copy->phases[lane] != phase
                             ? lane_bit(lane)
                             : 0;
            }
            end_lanes(warp, copy, ended);
            if (ended)
                block_copies(block)->waits = WAITED_AT_BARRIER;
        }
        drop_ended(state);
    }
}

// A thread that is some groups or pipeline stages behind the copier, with no barrier since the
// copy, is still at the buffer's old data. No wait would help that: it is an ordinary race. One
// that has no stages at all is only a consumer, and is not behind.
static CopyFlight flight_of(const Copy *copy, const Warp *copier, uint32_t lane,
                            const Warp *accessor, uint32_t accessor_lane) {
    uint32_t committed = warp_copies(copier)->committed[lane];
    uint32_t stages = warp_copies(accessor)->arrivals[accessor_lane];
    bool is_behind = warp_copies(accessor)->committed[accessor_lane] < committed ||
                     (stages > 0 && stages < warp_copies(copier)->arrivals[lane]);
    if (copy->step == copier->block->barriers_passed && is_behind)
        return FLIGHT_NONE;
    if (lanes_have(copy->tied, lane))
        return FLIGHT_ON_BARRIER;
    if (!lanes_have(copy->passed, lane))
        return FLIGHT_NO_WAIT;
    return copy->groups[lane] == committed ? FLIGHT_UNCOMMITTED : FLIGHT_TOO_RECENT;
}

static void report(Warp *warp, const MemoryAccess *access, uint32_t lane, uint64_t address,
                   uint32_t owner) {
    const Warp *copier = &warp->block->warps[owner / WARP_SIZE];
    const WarpCopies *state = warp_copies(copier);
    uint32_t own_lane = owner % WARP_SIZE;
    for (size_t i = state->copies.count; i-- > 0;) {
        const Copy *copy = &state->copies.items[i];
        if (!lanes_have(copy->mask, own_lane) ||
            address - copy->addresses[own_lane] >= instruction_width(&warp->launch->code[copy->pc]))
            continue;
        report_race(warp->block,
                    (Race){thread_site(copier, copy->pc, own_lane),
                           thread_site(warp, access->pc, lane), SPACE_SHARED, address,
                           lanes_have(access->unchanged, lane),
                           .flight = flight_of(copy, copier, own_lane, warp, lane),
                           .wait_pc = copy->wait_pc, .waits = async_copy_waits(warp->block)});
        return;
    }
}

static void check_access(Warp *warp, const MemoryAccess *access) {
    const Instruction *instruction = &warp->launch->code[access->pc];
    uint32_t width = instruction_width(instruction);
    uint64_t barrier = 0;
    EACH_LANE(lane, access->mask) {
        uint64_t address = access->addresses[lane];
        const uint16_t *owners = owner_of(warp->block, access->region, address);
        for (uint32_t byte = 0; byte < width; byte += WORD_BYTES)
            if (owners[byte / WORD_BYTES])
                report(warp, access, lane, address + byte, owners[byte / WORD_BYTES] - 1U);
        if (instruction->flags & FLAG_MBARRIER && instruction->opcode == OP_LD &&
            address != barrier)
            see_phase(warp->block, barrier = address, phase_at(access->region, address));
    }
    if (instruction->flags & FLAG_ASYNC && instruction->opcode == OP_ST)
        start_copy(warp, access);
}

static bool orders_copies(const Instruction *instruction) {
    return instruction->opcode == OP_COPY_COMMIT || instruction->opcode == OP_COPY_WAIT ||
           (instruction->opcode == OP_ATOM && instruction->flags & FLAG_ASYNC);
}

static void order_copies(Warp *warp, uint32_t pc, uint32_t mask) {
    Opcode opcode = warp->launch->code[pc].opcode;
    if (opcode == OP_COPY_WAIT)
        wait_for_groups(warp, pc, mask);
    else if (opcode == OP_ATOM)
        tie_to_barrier(warp, pc, mask);
    EACH_LANE(lane, opcode == OP_COPY_COMMIT ? mask : 0) {
        warp_copies(warp)->committed[lane]++;
    }
}

static bool is_enabled(const EngineHost *host, const Program *program) {
    bool copies = false;
    for (size_t pc = 0; pc < program->instructions.count; pc++)
        copies |= (program->instructions.items[pc].flags & FLAG_ASYNC) != 0;
    return copies && RACES_CHECKER.is_enabled(host, program);
}

static void begin_block(Block *block) {
    free(block_copies(block)->owners);
    block_copies(block)->waits = WAITED_NEVER;
    block_copies(block)->owners =
        alloc_zeroed(block->shared->size / WORD_BYTES + 1, sizeof(uint16_t));
    EACH_WARP(warp, block) {
        warp_copies(warp)->copies.count = 0;
        *warp_copies(warp) = (WarpCopies){.copies = warp_copies(warp)->copies};
    }
}

static void free_block(Block *block) {
    free(block_copies(block)->owners);
    EACH_WARP(warp, block) {
        free(warp_copies(warp)->copies.items);
    }
}

const Checker ASYNC_COPIES_CHECKER = {
    .is_enabled = is_enabled,
    .block_state_size = sizeof(BlockCopies),
    .warp_state_size = sizeof(WarpCopies),
    .block_begin = begin_block,
    .block_free = free_block,
    .watches = orders_copies,
    .instruction = order_copies,
    .access_spaces = SPACE_BIT(SPACE_SHARED),
    .access = check_access,
};
