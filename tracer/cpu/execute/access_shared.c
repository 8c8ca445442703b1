// The commonest access: a plain load or store of shared memory, with a pattern that it has had
// before. It does what access.c would, without asking what cannot be so.
#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/check/races.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/gather.h"
#include "tracer/cpu/execute/rows.h"
#include "tracer/cpu/state/registers.h"

// Returns the pattern, or NULL if the access is not so simple.
SPECIALIZED KeptPattern *locate(Warp *warp, const Instruction *access, uint32_t pc, uint32_t mask,
                                uint64_t *origin, Region *region) {
    const PlannedInstruction *planned = &warp->launch->plan->instructions[pc];
    const WarpRegister *base = &warp->registers[access->sources[0]];
    _Alignas(32) uint64_t addresses[WARP_SIZE];
    if (warp->tags[access->sources[0]].undefined & mask)
        return NULL;
    access_addresses(base, planned->has_wide_base, access->offset, addresses);
    LaneAddresses lanes = {pc, mask, planned->width, SPACE_SHARED, addresses};
    LanePattern *pattern = patterns_find(&warp->block->patterns, &lanes, origin);
    KeptPattern *kept = (KeptPattern *)pattern;
    if (!pattern || !pattern->is_kept || !pattern->is_aligned || !kept->costs.shared.requests)
        return NULL;
    uint64_t low = *origin + (uint64_t)pattern->low;
    *region = region_of_shared(warp, low);
    return region_holds(region, low, (uint64_t)(pattern->high - pattern->low)) ? kept : NULL;
}

VECTORIZED bool access_shared(Warp *warp, uint32_t pc, uint32_t mask) {
    const LaunchState *launch = warp->launch;
    const Instruction *access = &launch->code[pc];
    const PlannedInstruction *planned = &launch->plan->instructions[pc];
    Block *block = warp->block;
    uint64_t origin = 0;
    Region region;
    KeptPattern *kept = locate(warp, access, pc, mask, &origin, &region);
    if (!kept)
        return access_memory(warp, pc, mask);
    const LanePattern *pattern = &kept->lanes;
    uint64_t offset = origin - region.start + region.offset;
    bool is_defined = offset + (uint64_t)pattern->high <= region.storage->defined_until;
    _Alignas(32) uint8_t buffer[WIDEST_ROW_BYTES];
    uint8_t *values = buffer;
    uint32_t unchanged = 0;
    if (access->opcode == OP_LD) {
        if (!is_defined && lanes_undefined(region.storage, offset, pattern))
            return access_memory(warp, pc, mask);
        values =
            planned->is_in_place ? (uint8_t *)&warp->registers[access->destinations[0]] : buffer;
        gather(region.storage->bytes, offset, pattern, values);
    } else {
        for (uint32_t i = 0; i < access->vector; i++)
            if (warp->tags[access->sources[1 + i]].undefined & mask)
                return access_memory(warp, pc, mask);
        values = planned->is_in_place ? (uint8_t *)&warp->registers[access->sources[1]]
                                      : row_read(warp, access, 1, mask, buffer);
        unchanged = scatter(region.storage->bytes, offset, pattern, values);
        if (!is_defined)
            lanes_define(region.storage, offset, pattern);
        block->memory_version += unchanged != mask;
    }
    if (launch->plan->access_checkers[SPACE_SHARED] && !races_follow_path(warp, pattern, offset)) {
        uint64_t addresses[WARP_SIZE];
        pattern_addresses(pattern, origin, addresses);
        if (!checks_access(warp, &(MemoryAccess){pc, mask, &region, addresses, unchanged, pattern,
                                                 .origin = origin}))
            return false;
    }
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
