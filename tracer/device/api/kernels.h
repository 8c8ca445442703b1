// A kernel on one device: the resources that it needs, and how many of its blocks fit at once.
#ifndef WARPREEL_DEVICE_API_KERNELS_H
#define WARPREEL_DEVICE_API_KERNELS_H

#include "tracer/device/api/call.h"
#include "tracer/engine/engine.h"

typedef struct {
    const PtxFunction *function;
    char *name;       // demangled
    uint32_t ordinal; // of its device
    PtxFootprint footprint;
    KernelFacts facts;
    uint64_t max_dynamic_shared_bytes;
    int32_t carveout;
} LoadedKernel;

// Fills in the facts of a kernel that has its footprint.
bool kernel_query_facts(Device *device, LoadedKernel *kernel, Error *error);
// How many blocks of this size fit on one multiprocessor at once.
uint64_t kernel_occupancy(Device *device, const LoadedKernel *kernel, uint64_t threads,
                          uint64_t dynamic_shared_bytes);

#endif
