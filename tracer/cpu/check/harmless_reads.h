// Tells a racing read that cannot change the result, as in a breadth-first search, from one that
// can. The race check asks once it has found a race.
#ifndef WARPREEL_CPU_CHECK_HARMLESS_READS_H
#define WARPREEL_CPU_CHECK_HARMLESS_READS_H

#include "tracer/cpu/diagnose/races.h"
#include "tracer/cpu/state/region.h"

// The warp has just made the race's later access, in this region.
RaceExcuse harmless_read_excuse(const Warp *warp, const Region *region, Race race);

#endif
