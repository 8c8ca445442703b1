// Accesses to local memory, whose every byte has flags.
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/diagnose/faults.h"
#include "tracer/cpu/execute/access.h"

#include <string.h>

static void move_local(Access *access, uint32_t lane) {
    Warp *warp = access->warp;
    uint64_t address = access->addresses[lane], width = access->width;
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

bool access_local(Access *access, uint32_t lane, PtxSpace space, LocalPointer pointer) {
    Warp *warp = access->warp;
    LocalExtent extent = {0};
    LocalVerdict verdict =
        local_check(warp, access->pc, lane, space, pointer, access->width, &extent);
    if (verdict != LOCAL_VALID || opcode_has(access->instruction->opcode, OPCODE_ATOMIC))
        return report_local(warp, access->pc, lane, pointer.address, verdict, extent);
    if (pointer.address % access->width && space != PTX_FRAME)
        return report_misaligned(warp, access->pc, lane, SPACE_LOCAL, pointer.address);
    access->addresses[lane] = pointer.address;
    Space counted = space == PTX_FRAME ? SPACE_NONE : SPACE_LOCAL;
    access->by_space[counted] |= lane_bit(lane);
    access->spaces |= 1U << counted;
    move_local(access, lane);
    return true;
}
