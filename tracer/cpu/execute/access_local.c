// Accesses to local memory, whose every byte has flags.
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/diagnose/faults.h"
#include "tracer/cpu/execute/access.h"

#include <string.h>

SPECIALIZED void move_lane(Access *access, uint32_t lane, size_t width) {
    Warp *warp = access->warp;
    uint64_t address = access->addresses[lane];
    uint8_t *bytes = warp->local + local_index(warp, lane, address);
    uint16_t *flags = warp->local_flags + local_index(warp, lane, address);
    uint8_t *value = access->values + lane * width, *bits = access->undefined_bits[lane];
    if (access->instruction->opcode == OP_LD) {
        memcpy(value, bytes, width);
        uint32_t any = 0;
        for (uint32_t byte = 0; byte < width; byte++)
            any |= flags[byte] & LOCAL_UNDEFINED;
        for (uint32_t byte = 0; any && byte < width; byte++)
            bits[byte] =
                flags[byte] & LOCAL_UNDEFINED ? (uint8_t) ~(flags[byte] >> LOCAL_BITS_SHIFT) : 0;
        access->loaded |= flags[0] & LOCAL_LOADED ? lane_bit(lane) : 0;
        access->undefined |= any ? lane_bit(lane) : 0;
        return;
    }
    access->unchanged |= memcmp(bytes, value, width) ? 0 : lane_bit(lane);
    memcpy(bytes, value, width);
    local_set_flags(warp, local_index(warp, lane, address), width,
                    lanes_have(access->loaded, lane) ? LOCAL_LOADED : 0);
    if (!lanes_have(access->undefined, lane))
        return;
    undefined_store(warp, access->pc, lane, SPACE_LOCAL, address, bits);
    for (uint32_t byte = 0; byte < width; byte++)
        if (bits[byte])
            flags[byte] |= (uint16_t)(LOCAL_UNDEFINED | (uint8_t)~bits[byte] << LOCAL_BITS_SHIFT);
}

SPECIALIZED void move_lanes(Access *access, uint32_t mask, size_t width) {
    EACH_LANE(lane, mask) {
        move_lane(access, lane, width);
    }
}

// The lanes whose pointer is the first lane's but for its owner, and so gets the same verdict.
static uint32_t lanes_alike(const Access *access, uint32_t mask, LocalPointer pointer) {
    const Warp *warp = access->warp;
    const uint64_t *frames = warp->registers[REGISTER_FRAME].wide;
    uint64_t owners = pointer.owner ? UINT64_MAX << LOCAL_OWNER_SHIFT : 0;
    uint32_t first = lanes_first(mask), alike = lane_bit(first);
    uint64_t plain = access->addresses[first] - (frames[first] & owners);
    if (pointer.variable && call_depth(warp, first) > 0)
        return alike;
    EACH_LANE(lane, mask) {
        if (access->addresses[lane] - (frames[lane] & owners) == plain &&
            local_frame(warp, lane) == local_frame(warp, first) &&
            !(pointer.variable && call_depth(warp, lane) > 0))
            alike |= lane_bit(lane);
    }
    return alike;
}

uint32_t access_local(Access *access, uint32_t mask, PtxSpace space, LocalPointer pointer) {
    Warp *warp = access->warp;
    uint32_t first = lanes_first(mask);
    LocalExtent extent = {0};
    LocalVerdict verdict =
        local_check(warp, access->pc, first, space, pointer, access->width, &extent);
    if (verdict != LOCAL_VALID || opcode_has(access->instruction->opcode, OPCODE_ATOMIC))
        return report_local(warp, access->pc, first, pointer.address, verdict, extent);
    if (pointer.address % access->width && space != PTX_FRAME)
        return report_misaligned(warp, access->pc, first, SPACE_LOCAL, pointer.address);
    // Where the lanes differ, searching again at each would take longer than judging each.
    mask = mask == access->mask ? lanes_alike(access, mask, pointer) : lane_bit(first);
    EACH_LANE(lane, mask) {
        access->addresses[lane] = pointer.address;
    }
    Space counted = space == PTX_FRAME ? SPACE_NONE : SPACE_LOCAL;
    access->by_space[counted] |= mask;
    access->spaces |= 1U << counted;
    if (access->width == 4)
        move_lanes(access, mask, 4);
    else if (access->width == 8)
        move_lanes(access, mask, 8);
    else
        move_lanes(access, mask, access->width);
    return mask;
}
