#include "tracer/cpu/execute/rows.h"

#include "tracer/cpu/state/registers.h"

#include <string.h>

static bool is_narrow(const Warp *warp, uint32_t reg) {
    const Register *declared = &warp->launch->program->registers.items[reg];
    return declared->type != TYPE_PRED && !register_is_wide(declared);
}

SPECIALIZED void pack(const uint32_t *restrict narrow, uint8_t *restrict row, size_t width,
                      size_t size) {
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        memcpy(row + lane * width, &narrow[lane], size);
}

VECTORIZED uint8_t *row_read(Warp *warp, const Instruction *access, uint32_t first, uint32_t mask,
                             uint8_t *buffer) {
    if (access_fits_register(access,
                             &warp->launch->program->registers.items[access->sources[first]]))
        return (uint8_t *)&warp->registers[access->sources[first]];
    uint8_t *row = buffer;
    uint32_t size = type_size(access->type), width = instruction_width(access);
    for (uint32_t i = 0; i < access->vector; i++) {
        uint32_t reg = access->sources[first + i];
        if (is_narrow(warp, reg) && size == 4) {
            pack(warp->registers[reg].narrow, row + i * size, width, 4);
        } else if (is_narrow(warp, reg) && size == 1) {
            pack(warp->registers[reg].narrow, row + i * size, width, 1);
        } else if (is_narrow(warp, reg) && size == 2) {
            pack(warp->registers[reg].narrow, row + i * size, width, 2);
        } else {
            EACH_LANE(lane, mask) {
                uint64_t bits = register_read(warp, reg, lane);
                memcpy(row + lane * width + i * size, &bits, size);
            }
        }
    }
    return row;
}

// `sign` is the bit to extend, or 0.
SPECIALIZED void unpack(uint32_t *restrict narrow, const uint8_t *restrict row, uint32_t mask,
                        uint32_t sign, size_t width, size_t size) {
    EACH_LANE(lane, mask == ALL_LANES ? 0 : mask) {
        uint32_t bits = 0;
        memcpy(&bits, row + lane * width, size);
        narrow[lane] = (bits ^ sign) - sign;
    }
    for (uint32_t lane = 0; mask == ALL_LANES && lane < WARP_SIZE; lane++) {
        uint32_t bits = 0;
        memcpy(&bits, row + lane * width, size);
        narrow[lane] = (bits ^ sign) - sign;
    }
}

VECTORIZED void row_write(Warp *warp, const Instruction *access, uint32_t mask,
                          const uint8_t *row) {
    uint32_t size = type_size(access->type), width = instruction_width(access);
    uint32_t top = size < 4 ? 1U << (8 * size - 1) : 0;
    uint32_t sign = type_extend(access->type, top) == top ? 0 : top;
    for (uint32_t i = 0; i < access->destination_count; i++) {
        uint32_t reg = access->destinations[i], *narrow = warp->registers[reg].narrow;
        if (is_narrow(warp, reg) && size == 4) {
            unpack(narrow, row + i * size, mask, 0, width, 4);
        } else if (is_narrow(warp, reg) && size == 1) {
            unpack(narrow, row + i * size, mask, sign, width, 1);
        } else if (is_narrow(warp, reg) && size == 2) {
            unpack(narrow, row + i * size, mask, sign, width, 2);
        } else {
            EACH_LANE(lane, mask) {
                uint64_t bits = 0;
                memcpy(&bits, row + lane * width + i * size, size);
                register_write(warp, reg, lane, type_extend(access->type, bits));
            }
        }
    }
}
