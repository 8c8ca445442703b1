// The slow paths of accesses that meet undefined bytes or values.
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/execute/access.h"

#include <string.h>

void access_note_undefined(Access *access, const Region *region, uint32_t mask) {
    EACH_LANE(lane, mask) {
        uint64_t offset = access->addresses[lane] - region->start + region->offset;
        if (!storage_undefined(region->storage->defined, offset, access->width))
            continue;
        access->undefined |= lane_bit(lane);
        for (uint32_t byte = 0; byte < access->width; byte++)
            access->undefined_bits[lane][byte] =
                storage_undefined_bits(region->storage, offset + byte);
    }
}

void access_store_undefined(Access *access, const Region *region, uint32_t mask) {
    // Blocks that run ahead count on defined memory staying so.
    if (region->space != SPACE_SHARED)
        access->warp->block->global->must_keep_order = true;
    EACH_LANE(lane, mask) {
        uint64_t address = access->addresses[lane];
        uint8_t bits[WIDEST_ACCESS_BYTES];
        region->storage->gathers_bits |=
            undefined_store(access->warp, access->pc, lane, region->space, address, bits);
        for (uint32_t byte = 0; byte < access->width; byte++)
            storage_set_undefined_bits(region->storage,
                                       address - region->start + region->offset + byte, bits[byte]);
    }
}

// An exchange only moves the undefined value. atomicAnd clears some bits and leaves the others as
// they were, and so does atomicOr in a word that is being set bit by bit. Any other atomic uses it.
static void update_lane(Access *access, const Region *region, uint32_t lane) {
    Warp *warp = access->warp;
    Mode mode = access->instruction->mode;
    uint64_t address = access->addresses[lane], offset = address - region->start + region->offset;
    uint64_t bits = 0, left = 0, operand = 0;
    if (!storage_undefined(region->storage->defined, offset, access->width))
        return;
    memcpy(&operand, access->operands[0] + lane * access->width, access->width);
    access_note_undefined(access, region, lane_bit(lane));
    memcpy(&bits, access->undefined_bits[lane], access->width);
    bool is_partly_set = bits != UINT64_MAX >> (64 - 8 * access->width);
    if (mode == MODE_AND || (mode == MODE_OR && is_partly_set)) {
        left = bits & (mode == MODE_AND ? operand : ~operand);
    } else if (mode != MODE_EXCH) {
        access->undefined &= ~lane_bit(lane);
        report_undefined(warp, access->pc, lane,
                         undefined_origin(warp, access->pc, lane, region->space, address),
                         USE_ATOMIC);
    }
    for (uint32_t byte = 0; byte < access->width; byte++)
        storage_set_undefined_bits(region->storage, offset + byte, (uint8_t)(left >> 8 * byte));
}

void access_update_undefined(Access *access, const Region *region, uint32_t mask) {
    EACH_LANE(lane, mask) {
        update_lane(access, region, lane);
    }
}
