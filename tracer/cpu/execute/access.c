// Loads, stores and atomics: the bounds check first, then the bytes, then the checkers and the
// trace.
#include "tracer/cpu/execute/access.h"

#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/diagnose/faults.h"
#include "tracer/cpu/execute/deferred.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/rows.h"
#include "tracer/cpu/state/registers.h"
#include "tracer/cpu/state/writable.h"

#include <assert.h>
#include <string.h>

static bool is_atomic(const Access *access) {
    return opcode_has(access->instruction->opcode, OPCODE_ATOMIC);
}

SPECIALIZED void read_sources(Access *access, uint32_t mask) {
    Warp *warp = access->warp;
    const Instruction *write = access->instruction;
    if (write->opcode == OP_ST) {
        access->values = row_read(warp, write, 1, mask, access->buffer);
        for (uint32_t i = 0; i < write->vector; i++) {
            access->loaded |= warp->tags[write->sources[1 + i]].loaded;
            access->undefined |= warp->tags[write->sources[1 + i]].undefined & mask;
        }
        return;
    }
    access->values = access->buffer;
    access->operands[1] = NULL;
    for (uint32_t i = 1; i < write->source_count; i++) {
        undefined_use(warp, access->pc, write->sources[i], mask, USE_ATOMIC);
        access->operands[i - 1] = row_read(warp, write, i, mask, access->operand_buffers[i - 1]);
    }
}

// `offset` is that of the pattern's origin in the region's storage.
static void move(Access *access, const Region *region, const LanePattern *pattern,
                 uint64_t offset) {
    Storage *storage = region->storage;
    uint32_t undefined = 0;
    if (access->instruction->opcode == OP_LD) {
        gather(storage->bytes, offset, pattern, access->values);
        if ((undefined = lanes_undefined(storage, offset, pattern)))
            access_note_undefined(access, region, undefined);
    } else if (access->instruction->opcode == OP_ST) {
        access->unchanged |= scatter(storage->bytes, offset, pattern, access->values);
        lanes_define(storage, offset, pattern);
        if (pattern->mask & access->undefined)
            access_store_undefined(access, region, pattern->mask & access->undefined);
    } else {
        AtomicRows rows = {access->instruction,
                           access->warp->launch->plan->instructions[access->pc].atomic,
                           {access->operands[0], access->operands[1]},
                           access->found,
                           access->values};
        access->unchanged |= update(storage->bytes, offset, pattern, &rows);
        if ((undefined = lanes_undefined(storage, offset, pattern)))
            access_update_undefined(access, region, undefined);
    }
}

// For global and constant memory. Returns false if the block has run ahead in vain.
static bool move_or_defer(Access *access, MemoryAccess *made) {
    Warp *warp = access->warp;
    Block *block = warp->block;
    const Region *region = made->region;
    bool writes = access->instruction->opcode != OP_LD;
    if (block->journal && made->mask == access->mask && !access->undefined)
        made->deferred =
            deferred_add(warp, region, made->pattern, made->origin,
                         is_atomic(access) ? (uint8_t *)access->operands[0] : access->values);
    if (!made->deferred && !block_take_turn(block))
        return false;
    access->is_deferred = made->deferred != NULL;
    access->home = access->home == HOME_DEVICE ? region->storage->home : access->home;
    // The host can change managed and pinned memory without the engine knowing.
    block->results.is_uncacheable |= !region->storage->owns_bytes;
    block->memory_version +=
        writes && !block->has_spun && warp->launch->plan->instructions[access->pc].can_be_deferred;
    if (made->deferred)
        return true;
    if (writes && !launch_may_write(warp->launch, region->storage))
        writable_add(block, region->storage);
    move(access, region, made->pattern, made->origin - region->start);
    block->results.changed_memory |=
        writes && made->mask & (~access->unchanged | access->undefined);
    return true;
}

// For access_shared.c.
static void note_bounds(KeptPattern *kept, const Region *region) {
    kept->first_origin = region->start - (uint64_t)kept->lanes.low;
    kept->origin_count = region->size - (uint64_t)(kept->lanes.high - kept->lanes.low) + 1;
    kept->to_offset = region->offset - region->start;
}

// For lanes that all lie within the region. Returns false if the launch must stop.
SPECIALIZED bool serve(Access *access, const Region *region, LanePattern *pattern,
                       uint64_t origin) {
    Warp *warp = access->warp;
    uint32_t mask = pattern->mask;
    uint64_t offset = origin - region->start + region->offset;
    if (!region->storage) {
        gather(warp->launch->config->parameters, offset, pattern, access->values);
        access->by_space[SPACE_NONE] |= mask;
        return true;
    }
    if (warp->block->journal &&
        !trace_batch_allows(warp->launch->trace, access->pc, access->mask) &&
        !block_take_turn(warp->block))
        return false;
    MemoryAccess made = {access->pc, mask, region, access->addresses, .pattern = pattern, origin};
    if (region->space == SPACE_SHARED)
        move(access, region, pattern, offset);
    else if (!move_or_defer(access, &made))
        return false;
    made.unchanged = access->unchanged;
    access->loaded |= access->instruction->opcode == OP_ST ? 0 : mask;
    access->by_space[region->space] |= mask;
    access->spaces |= 1U << region->space;
    access->pattern = mask == access->mask ? pattern : NULL;
    access->origin = origin;
    if (region->space == SPACE_SHARED && access->pattern && pattern->is_kept)
        note_bounds((KeptPattern *)pattern, region);
    return !warp->launch->plan->access_checkers[region->space] || checks_access(warp, &made);
}

// The lanes whose access is aligned, within these bytes, which have room for one, and near enough
// to the first lane for a pattern.
static uint32_t lanes_inside(const Access *access, uint32_t mask, uint64_t start, uint64_t size) {
    const uint64_t *addresses = access->addresses;
    uint64_t lowest = addresses[lanes_first(mask)] - PATTERN_REACH / 2;
    uint32_t inside = 0;
    EACH_LANE(lane, mask) {
        if (addresses[lane] - start <= size - access->width &&
            !(addresses[lane] & (access->width - 1)) && addresses[lane] - lowest < PATTERN_REACH)
            inside |= lane_bit(lane);
    }
    return inside;
}

// Serves the first lane of `mask`, and all others in the same region. Returns them; 0 on a fault.
SPECIALIZED uint32_t serve_some(Access *access, uint32_t mask) {
    Warp *warp = access->warp;
    uint32_t first = lanes_first(mask);
    uint64_t window = 0, origin = 0, *addresses = access->addresses;
    PtxSpace space = region_space(access->instruction->space, addresses[first], &window);
    uint64_t address = addresses[first] - window;
    if (space == PTX_LOCAL || space == PTX_FRAME)
        return access_local(access, mask, space, local_pointer_decode(address));
    Region region = region_find(warp, space, address);
    if (!region_holds(&region, address, access->width) ||
        (access->instruction->opcode != OP_LD && !region.is_writable))
        return report_invalid_address(warp, access->pc, first, space, address);
    if (address & (access->width - 1))
        return report_misaligned(warp, access->pc, first, region.space, address);
    LaneAddresses lanes = {access->pc, mask, access->width, region.space, addresses};
    LanePattern *pattern = patterns_find(&warp->block->patterns, &lanes, &origin);
    if (!pattern || !pattern->is_aligned ||
        !region_holds(&region, origin - window + (uint64_t)pattern->low,
                      (uint64_t)((int64_t)pattern->high - pattern->low))) {
        lanes.mask = lanes_inside(access, mask, region.start + window, region.size);
        assert(lanes_have(lanes.mask, first));
        pattern = patterns_find(&warp->block->patterns, &lanes, &origin);
    }
    EACH_LANE(lane, window ? lanes.mask : 0) {
        addresses[lane] -= window;
    }
    return serve(access, &region, pattern, origin - window) ? lanes.mask : 0;
}

SPECIALIZED void write_results(Access *access, uint32_t mask) {
    Warp *warp = access->warp;
    const Instruction *load = access->instruction;
    bool is_unread = warp->launch->plan->instructions[access->pc].can_be_deferred;
    if (load->opcode == OP_LD ? access->values == access->buffer : !is_unread)
        row_write(warp, load, mask, load->opcode == OP_LD ? access->values : access->found);
    for (uint32_t i = 0; i < load->destination_count; i++)
        register_tag(warp, load->destinations[i], mask, access->loaded);
    for (Space space = SPACE_NONE; access->undefined && space < SPACE_COUNT; space++) {
        EACH_LANE(lane, access->by_space[space] & access->undefined) {
            undefined_load(warp, access->pc, lane, space == SPACE_NONE ? SPACE_LOCAL : space,
                           access->addresses[lane], access->undefined_bits[lane]);
        }
    }
}

SPECIALIZED void finish(Access *access, uint32_t mask) {
    Warp *warp = access->warp;
    const PlannedInstruction *planned = &warp->launch->plan->instructions[access->pc];
    Opcode opcode = access->instruction->opcode;
    uint32_t visible = access->by_space[SPACE_GLOBAL] | access->by_space[SPACE_SHARED];
    bool polls = planned->facts & FACT_POLLS && visible;
    uint32_t spin_mask = polls ? spin_poll(warp, access->pc, visible, access->addresses,
                                           access->values, access->unchanged)
                               : 0;
    warp->spin.accesses += visible && !polls;
    if (planned->facts & FACT_AFFECTS_CONTROL)
        hangs_note_input(warp);
    warp->block->memory_version += opcode != OP_LD && mask & ~access->unchanged;
    if (opcode == OP_LD || opcode == OP_ATOM)
        write_results(access, mask);
    EACH_LANE(space, access->spaces & ~(1U << SPACE_NONE)) {
        uint32_t lanes = access->by_space[space];
        trace_access(warp->block->trace, warp->index, access->pc,
                     &(TracedAccess){(Space)space,
                                     lanes,
                                     access->addresses,
                                     access->values,
                                     is_atomic(access) ? access->found : NULL,
                                     spin_mask & lanes,
                                     access->undefined & lanes,
                                     access->unchanged,
                                     access->home,
                                     {what_if_spins, warp},
                                     access->pattern,
                                     access->pattern ? pattern_costs(access->pattern) : NULL,
                                     access->origin,
                                     access->is_deferred});
    }
}

// What a skipped load or atomic returns.
static void give_stray_results(const Access *access) {
    const Instruction *load = access->instruction;
    for (uint32_t i = 0; i < load->destination_count; i++) {
        EACH_LANE(lane, access->skipped) {
            register_write(access->warp, load->destinations[i], lane, 0);
            undefined_set(access->warp, load->destinations[i], lane,
                          (UndefinedValue){UINT64_MAX, .is_stray = true});
        }
    }
}

SPECIALIZED void read_parameter(Warp *warp, const Instruction *load, uint32_t mask) {
    const LaunchState *launch = warp->launch;
    uint64_t offset = launch->program->registers.items[load->sources[0]].value + load->offset;
    for (uint32_t i = 0, size = type_size(load->type); i < load->vector; i++) {
        uint64_t bits = 0;
        memcpy(&bits, launch->config->parameters + offset + i * size, size);
        register_broadcast(warp, load->destinations[i], mask, type_extend(load->type, bits));
    }
}

VECTORIZED bool access_memory(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *instruction = &warp->launch->code[pc];
    const PlannedInstruction *planned = &warp->launch->plan->instructions[pc];
    if (planned->reads_parameter) {
        read_parameter(warp, instruction, mask);
        return true;
    }
    Access access;
    access.warp = warp;
    access.instruction = instruction;
    access.pc = pc;
    access.width = planned->width;
    access.mask = mask;
    access.home = HOME_DEVICE;
    access.loaded = access.undefined = access.unchanged = access.spaces = 0;
    access.is_deferred = false;
    access.pattern = NULL;
    access.origin = 0;
    memset(access.by_space, 0, sizeof access.by_space);
    access.skipped = undefined_use_address(warp, pc, mask);
    access_addresses(&warp->registers[instruction->sources[0]], planned->has_wide_base,
                     instruction->offset, access.addresses);
    if (instruction->opcode == OP_LD)
        access.values = planned->is_in_place
                            ? (uint8_t *)&warp->registers[instruction->destinations[0]]
                            : access.buffer;
    else
        read_sources(&access, mask);
    for (uint32_t rest = mask & ~access.skipped, served = 0; rest; rest &= ~served) {
        if ((served = serve_some(&access, rest)))
            continue;
        if (block_is_stopped(warp->block))
            return false;
        served = lane_bit(lanes_first(rest));
        access.skipped |= served;
    }
    finish(&access, mask & ~access.skipped);
    if (access.skipped)
        give_stray_results(&access);
    return true;
}
