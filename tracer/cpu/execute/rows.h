// Moves an access's values between a warp's registers and a row, which has them lane after lane.
#ifndef WARPREEL_CPU_EXECUTE_ROWS_H
#define WARPREEL_CPU_EXECUTE_ROWS_H

#include "tracer/cpu/state/block.h"

SPECIALIZED void access_addresses(const WarpRegister *restrict base, bool is_wide, uint64_t offset,
                                  uint64_t *restrict addresses) {
    if (is_wide)
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            addresses[lane] = base->wide[lane] + offset;
    else
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            addresses[lane] = (uint32_t)(base->narrow[lane] + (uint32_t)offset);
}

// Returns the row of the sources from number `first` on, which is their register or `buffer`.
uint8_t *row_read(Warp *warp, const Instruction *access, uint32_t first, uint32_t mask,
                  uint8_t *buffer);
// Sets the destinations, but not their tags.
void row_write(Warp *warp, const Instruction *access, uint32_t mask, const uint8_t *row);

#endif
