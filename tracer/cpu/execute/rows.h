// Moves an access's values between a warp's registers and a row, which has them lane after lane.
#ifndef WARPREEL_CPU_EXECUTE_ROWS_H
#define WARPREEL_CPU_EXECUTE_ROWS_H

#include "tracer/cpu/state/block.h"

// The register itself if it has the layout of the access's row, else `buffer`.
static inline uint8_t *row_for(Warp *warp, const Instruction *access, uint32_t reg,
                               uint8_t *buffer) {
    bool is_wide = register_is_wide(&warp->launch->program->registers.items[reg]);
    bool fits = access->vector == 1 && type_size(access->type) == (is_wide ? 8 : 4);
    return fits ? (uint8_t *)&warp->registers[reg] : buffer;
}

// Returns the row of the sources from number `first` on, which may be in `buffer`.
uint8_t *row_read(Warp *warp, const Instruction *access, uint32_t first, uint32_t mask,
                  uint8_t *buffer);
// Sets the destinations, but not their tags.
void row_write(Warp *warp, const Instruction *access, uint32_t mask, const uint8_t *row);

#endif
