// One register of a warp, and the windows through which generic addresses reach each space.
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

// A generic address is a window's start plus the address within its space. Global and constant
// addresses are generic as they stand.
#define SHARED_WINDOW 0x600000000000U
#define LOCAL_WINDOW 0x610000000000U
#define PARAMETER_WINDOW 0x620000000000U
#define WINDOW_BYTES 0x100000000U

#endif
