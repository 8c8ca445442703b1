// The storage behind allocations, and the heap of malloc and new in kernels. Each piece of the heap
// is an allocation, and is checked like any other.
#ifndef WARPREEL_CPU_EXECUTE_HEAP_H
#define WARPREEL_CPU_EXECUTE_HEAP_H

#include "tracer/cpu/state/launch.h"

// As Engine's allocate and release.
bool allocation_open(GlobalState *global, Allocation *allocation, bool tracks_definedness);
void allocation_close(GlobalState *global, Allocation *allocation);

// Returns NULL if the heap is full.
Allocation *heap_allocate(const LaunchState *launch, GlobalState *global, uint64_t size,
                          const char *name);
// The same for a kernel's malloc, which must also fit in the device's cudaLimitMallocHeapSize.
Allocation *heap_malloc(const LaunchState *launch, GlobalState *global, uint64_t size);
// Returns false if heap_allocate did not return this address, or if it is free already.
bool heap_release(GlobalState *global, uint64_t address);

#endif
