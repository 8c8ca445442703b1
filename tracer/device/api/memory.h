// Allocating and releasing memory for a call, with all that depends on it.
#ifndef WARPREEL_DEVICE_API_MEMORY_H
#define WARPREEL_DEVICE_API_MEMORY_H

#include "tracer/device/api/call.h"

// Allocates on the calling thread's device, at the call's line. NULL when memory has run out.
Allocation *allocate_for_call(ApiCall *call, MemoryKind kind, uint64_t size);
// Also removes it from every part of the device that refers to it.
void release_allocation(Device *device, Allocation *allocation, uint32_t site);
// Releases all that a reset of the context frees, or with NULL everything.
void release_allocations(Device *device, const DeviceContext *context, uint32_t site);

#endif
