// Managed memory is undefined until a kernel, a copy or host code writes it.
//
// Host code writes it directly, and a zero that it stores looks like the zero that was there. But
// a page of the shared file exists only once something has touched it. So every page that exists
// counts as written, and only the others are undefined. The bytes themselves are left alone.
#ifndef WARPREEL_DEVICE_CHECK_FRESH_MANAGED_H
#define WARPREEL_DEVICE_CHECK_FRESH_MANAGED_H

#include "tracer/device/check/history.h"

// Call it before a copy reads the allocation, or with NULL before a launch, which may read any.
void fresh_managed_update(const MemoryChecks *checks, const Allocation *allocation);

#endif
