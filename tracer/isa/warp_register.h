// One register of a warp.
#ifndef WARPREEL_ISA_WARP_REGISTER_H
#define WARPREEL_ISA_WARP_REGISTER_H

#include "tracer/base/lanes.h"

// A 64-bit register uses `wide`, a predicate `mask`, and any other `narrow`. A 16-bit value may
// have anything in its upper half, so its readers truncate.
typedef union {
    _Alignas(64) uint64_t wide[WARP_SIZE];
    uint32_t narrow[WARP_SIZE];
    uint32_t mask;
} WarpRegister;

#endif
