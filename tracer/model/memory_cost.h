// What one warp-wide access costs. The rules reproduce Nsight Compute's counters on an H100.
//
// `addresses` has an entry for each of the 32 lanes, and only those in `mask` count. Each
// is a multiple of `width`, the bytes that a lane moves.
#ifndef WARPREEL_MODEL_MEMORY_COST_H
#define WARPREEL_MODEL_MEMORY_COST_H

#include "tracer/base/lanes.h"
#include "tracer/reel/counters.h"

enum { SECTOR_BYTES = 32, CACHE_LINE_BYTES = 128, BANK_COUNT = 32, BANK_BYTES = 4 };

GlobalCounters model_global(const uint64_t *addresses, uint32_t mask, uint32_t width);
SharedCounters model_shared(const uint64_t *addresses, uint32_t mask, uint32_t width, bool is_load);
AtomicCounters model_atomic(const uint64_t *addresses, uint32_t mask);
// How many consecutive lanes of a shared access are served together: 32, 16 or 8.
uint32_t model_group_size(const uint64_t *addresses, uint32_t mask, uint32_t width, bool is_load);

#endif
