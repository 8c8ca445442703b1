// The commonest access: a plain load or store of shared memory, with a pattern that it has had
// before. It does what access.c would, without asking what cannot be so.
#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/check/races.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/gather.h"
#include "tracer/cpu/execute/rows.h"
#include "tracer/cpu/state/registers.h"

// Whether the active lanes' addresses, less `origin`, are the pattern's.
SPECIALIZED bool fits(const LanePattern *pattern, const WarpRegister *base, bool is_wide,
                      uint64_t origin) {
    const int32_t *offsets = pattern->offsets;
    uint32_t mask = pattern->mask, narrow = 0;
    uint64_t wide = 0;
    if (is_wide && mask == ALL_LANES) {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            wide |= (base->wide[lane] - origin) ^ (uint64_t)offsets[lane];
    } else if (is_wide) {
        EACH_LANE(lane, mask) {
            wide |= (base->wide[lane] - origin) ^ (uint64_t)offsets[lane];
        }
    } else {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            narrow |= ((base->narrow[lane] - (uint32_t)origin) ^ (uint32_t)offsets[lane]) &
                      (0U - ((mask & LANE_BITS[lane]) != 0));
    }
    return !(wide | narrow);
}

// Returns the pattern, or NULL if it is not one that access.c has seen at this origin's variable.
SPECIALIZED KeptPattern *locate(Warp *warp, const Instruction *access, uint32_t pc, uint32_t mask,
                                uint64_t *origin) {
    const PlannedInstruction *planned = &warp->launch->plan->instructions[pc];
    const WarpRegister *base = &warp->registers[access->sources[0]];
    PatternTable *table = &warp->block->patterns;
    uint32_t first = lanes_first(mask);
    *origin =
        pattern_origin(SPACE_SHARED, planned->width,
                       planned->has_wide_base ? base->wide[first] + access->offset
                                              : (uint32_t)(base->narrow[first] + access->offset));
    LanePattern *pattern = table->sites[pc].last;
    if (!pattern || pattern->mask != mask ||
        !fits(pattern, base, planned->has_wide_base, *origin - access->offset)) {
        _Alignas(32) uint64_t addresses[WARP_SIZE];
        access_addresses(base, planned->has_wide_base, access->offset, addresses);
        LaneAddresses lanes = {pc, mask, planned->width, SPACE_SHARED, addresses};
        pattern = pattern_offsets(table->passing.offsets, addresses, mask, *origin)
                      ? patterns_search(table, &lanes)
                      : NULL;
    }
    KeptPattern *kept = (KeptPattern *)pattern;
    return pattern && pattern->is_kept && *origin - kept->first_origin < kept->origin_count ? kept
                                                                                            : NULL;
}

static __attribute__((noinline)) bool check_fully(Warp *warp, const LanePattern *pattern,
                                                  uint64_t origin, uint32_t unchanged) {
    uint64_t addresses[WARP_SIZE];
    pattern_addresses(pattern, origin, addresses);
    Region region = region_find(warp, PTX_SHARED, addresses[0]);
    return checks_access(warp, &(MemoryAccess){pattern->pc, pattern->mask, &region, addresses,
                                               unchanged, pattern, .origin = origin});
}

VECTORIZED bool access_shared(Warp *warp, uint32_t pc, uint32_t mask) {
    const LaunchState *launch = warp->launch;
    const Instruction *access = &launch->code[pc];
    const PlannedInstruction *planned = &launch->plan->instructions[pc];
    Block *block = warp->block;
    uint64_t origin = 0;
    Storage *storage = block->shared;
    KeptPattern *kept = locate(warp, access, pc, mask, &origin);
    if (!kept || !kept->costs.shared.requests || warp->tags[access->sources[0]].undefined & mask)
        return access_memory(warp, pc, mask);
    const LanePattern *pattern = &kept->lanes;
    uint64_t offset = origin + kept->to_offset;
    bool is_defined = offset + (uint64_t)pattern->high <= storage->defined_until;
    _Alignas(32) uint8_t buffer[WIDEST_ROW_BYTES];
    uint8_t *values = NULL;
    uint32_t unchanged = 0;
    if (access->opcode == OP_LD) {
        if (!is_defined && lanes_undefined(storage, offset, pattern))
            return access_memory(warp, pc, mask);
        values =
            planned->is_in_place ? (uint8_t *)&warp->registers[access->destinations[0]] : buffer;
        gather(storage->bytes, offset, pattern, values);
    } else {
        for (uint32_t i = 0; i < access->vector; i++)
            if (warp->tags[access->sources[1 + i]].undefined & mask)
                return access_memory(warp, pc, mask);
        values = planned->is_in_place ? (uint8_t *)&warp->registers[access->sources[1]]
                                      : row_read(warp, access, 1, mask, buffer);
        unchanged = scatter(storage->bytes, offset, pattern, values);
        if (!is_defined)
            lanes_define(storage, offset, pattern);
        block->memory_version += unchanged != mask;
    }
    if (launch->plan->access_checkers[SPACE_SHARED] && !races_follow_path(warp, pattern, offset) &&
        !check_fully(warp, pattern, origin, unchanged))
        return false;
    warp->spin.accesses++;
    if (planned->facts & FACT_AFFECTS_CONTROL)
        hangs_note_input(warp);
    if (access->opcode == OP_LD && !planned->is_in_place)
        row_write(warp, access, mask, values);
    for (uint32_t i = 0; i < access->destination_count; i++)
        register_tag(warp, access->destinations[i], mask, mask);
    trace_known_shared(block->trace, warp->index, pattern, origin, &kept->costs, values);
    return true;
}
