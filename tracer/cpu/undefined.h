// Follows values that nothing defined: fresh memory, and shuffles from lanes that sat out.
//
// Such a value may be copied, packed or passed over by a select. Arithmetic on it is a mistake, but
// compilers do arithmetic early for lanes that will not need it. So arithmetic only marks the
// result, which is reported when it is stored, branched on or used as an address.
#ifndef WARPREEL_CPU_UNDEFINED_H
#define WARPREEL_CPU_UNDEFINED_H

#include "tracer/cpu/machine.h"

typedef enum { USE_BRANCH, USE_ADDRESS, USE_ATOMIC, USE_ARITHMETIC, USE_PRINT, USE_COUNT } Use;

// The shadow of a lane's register: all zero if its value is defined.
UndefinedValue undefined_shadow(const Warp *warp, uint32_t reg, uint32_t lane);
// Gives a register's lane this shadow, and tags it as loaded.
void undefined_set(Warp *warp, uint32_t reg, uint32_t lane, UndefinedValue shadow);
// Shadows the results of an arithmetic instruction, before it runs, in lanes with undefined
// sources.
void undefined_compute(Warp *warp, uint32_t pc, uint32_t mask);
// Reports the lanes of the register that are undefined, which then count as defined.
void undefined_report(Warp *warp, uint32_t pc, uint32_t reg, uint32_t mask, Use use);

static inline void undefined_use(Warp *warp, uint32_t pc, uint32_t reg, uint32_t mask, Use use) {
    if (warp->tags[reg].undefined & mask)
        undefined_report(warp, pc, reg, mask, use);
}

// What memory at this place gives a load at `pc`, with `bits` still to be set.
UndefinedValue undefined_origin(const Warp *warp, uint32_t pc, uint32_t lane, Space space,
                                uint64_t address);
// Remembers where an undefined value came from, if its next load is not the one to blame.
void undefined_carry(Warp *warp, uint32_t lane, Space space, uint64_t address,
                     UndefinedValue shadow);
// A lane's load found undefined bytes, a bit for each.
void undefined_load(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address,
                    uint32_t bytes);
// Gives the undefined bytes that a lane's store leaves.
uint32_t undefined_store(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address);

#endif
