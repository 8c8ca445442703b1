// What a shuffle, vote, match, redux or __syncwarp does for the lanes that meet at it.
#ifndef WARPREEL_CPU_EXCHANGE_H
#define WARPREEL_CPU_EXCHANGE_H

#include "tracer/cpu/machine.h"

typedef struct {
    SplitList splits;            // each at an instruction of the same kind
    uint32_t present;            // all their lanes
    uint32_t outsiders;          // those whose mask leaves themselves out
    uint32_t members[WARP_SIZE]; // for each, the live lanes that its mask names
} Collective;

void exchange(Warp *warp, const Collective *collective);

#endif
