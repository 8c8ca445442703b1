// Reports bytes that are written through one pointer argument and accessed through another, where
// at least one is __restrict__.
#ifndef WARPREEL_CPU_DIAGNOSE_RESTRICT_H
#define WARPREEL_CPU_DIAGNOSE_RESTRICT_H

#include "tracer/cpu/state/block.h"

typedef struct {
    ThreadSite site;
    uint32_t parameter; // the index of the pointer that it goes through
} AliasedAccess;

// At least one of the two writes.
void report_aliased(Block *block, AliasedAccess first, AliasedAccess second);

#endif
