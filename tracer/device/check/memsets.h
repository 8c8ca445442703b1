// Finds a memset that was meant to set each element to a number, though it sets each byte.
#ifndef WARPREEL_DEVICE_CHECK_MEMSETS_H
#define WARPREEL_DEVICE_CHECK_MEMSETS_H

#include "tracer/device/check/memory_checks.h"

// Reports a value that is no byte pattern, and remembers one that looks like a small number.
void memsets_check(MemoryChecks *checks, const CheckedCopy *copy, int32_t value);
// Reports such a number if the kernel read its bytes as wider values.
void memsets_after_launch(MemoryChecks *checks, const Allocation *allocation,
                          const KernelVisit *visit, const AllocationUsage *used);

#endif
