// Finds the memory that an address refers to.
#ifndef WARPREEL_CPU_STATE_REGION_H
#define WARPREEL_CPU_STATE_REGION_H

#include "tracer/cpu/state/block.h"

// One allocation or shared variable, or the kernel's parameters.
typedef struct {
    Space space;          // SPACE_NONE for parameters
    uint64_t start, size; // addresses within the space
    Storage *storage;     // NULL for parameters and local memory
    uint64_t offset;      // of `start` in the storage
    bool is_writable;
} Region;

// The space that an instruction's address is in. `window` is what to subtract to be within it.
static inline PtxSpace region_space(PtxSpace space, uint64_t address, uint64_t *window) {
    *window = 0;
    return space == PTX_GENERIC ? generic_space(address, window) : space;
}

// The region that the address is in or, for shared memory, belongs to. Its size is 0 if none.
Region region_find(const Warp *warp, PtxSpace space, uint64_t address);

static inline bool region_holds(const Region *region, uint64_t address, uint64_t size) {
    return size <= region->size && address - region->start <= region->size - size;
}

#endif
