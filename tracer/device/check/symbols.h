// Finds a __device__ or __constant__ variable that the host set on one device, and that is read on
// another, where it still has its initial value.
#ifndef WARPREEL_DEVICE_CHECK_SYMBOLS_H
#define WARPREEL_DEVICE_CHECK_SYMBOLS_H

#include "tracer/device/check/history.h"

// Around a copy or memset that writes the allocation, whether or not it is a variable.
void symbols_before_write(const MemoryChecks *checks, const Allocation *allocation);
void symbols_after_write(const MemoryChecks *checks, const Allocation *allocation, uint32_t site);
// The call with this name is about to copy from it.
void symbols_before_read(MemoryChecks *checks, const Allocation *allocation, const char *name,
                         uint32_t site);
void symbols_after_launch(MemoryChecks *checks, const Allocation *allocation,
                          const KernelVisit *visit, const AllocationUsage *used);

#endif
