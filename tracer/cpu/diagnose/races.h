// Decides how serious a race is, and what to advise.
#ifndef WARPREEL_CPU_DIAGNOSE_RACES_H
#define WARPREEL_CPU_DIAGNOSE_RACES_H

#include "tracer/cpu/state/block.h"

typedef struct {
    ThreadSite earlier, later;
    Space space;
    uint64_t address;
    bool is_unchanged; // the later access is a store that left memory as it was
} Race;

void report_race(Block *block, Race race);

#endif
