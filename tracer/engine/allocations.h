// The table of memory that kernels can address. The device fills it in; engines look things up.
#ifndef WARPREEL_ENGINE_ALLOCATIONS_H
#define WARPREEL_ENGINE_ALLOCATIONS_H

#include "tracer/isa/address_map.h"
#include "tracer/reel/reel.h"

typedef enum {
    MEMORY_DEVICE,   // cudaMalloc and the like, __device__ variables
    MEMORY_CONSTANT, // __constant__ variables
    MEMORY_MANAGED,  // cudaMallocManaged, __managed__ variables
    MEMORY_PINNED,   // cudaMallocHost, cudaHostAlloc, cudaHostRegister
} MemoryKind;

// Turns the return addresses of a runtime call into a source line. That is slow, so it is put off
// until a finding or the reel needs the line.
typedef struct {
    ReelLocation (*resolve)(void *context, uint32_t call);
    void *context;
} HostLines;

// From cudaMallocPitch or cudaMalloc3D; else zeros.
typedef struct {
    uint64_t width, pitch; // bytes
} RowLayout;

typedef struct {
    uint64_t address, size;
    MemoryKind kind;
    uint32_t device;
    char *symbol; // the PTX name of a module's variable, else NULL; owned
    // For managed and pinned memory the device sets this, before engine->allocate, to its mapping
    // of the bytes that it shares with the program. Otherwise it is the engine's.
    uint8_t *bytes;
    void *shadow;                      // the engine's
    struct AllocationHistory *history; // the device's
    uint32_t allocated_by;             // a call, for HostLines; REEL_NONE for a module's variable
    uint32_t freed_by;                 // likewise; set when `freed`
    RowLayout rows;
    bool freed;
    bool is_engines; // the engine made it, as for malloc in a kernel, and the device did not
    // Under --sample, the engine sets these. Skipped blocks could have written some of it; and so
    // many bytes at its end may now hold other values than in a full run.
    bool is_incomplete;
    uint64_t suspect_bytes;
} Allocation;

typedef struct {
    uint64_t start, size;
} AddressRange;

// Freed allocations stay for a while, so that a use after free can be named.
typedef struct {
    LIST(Allocation *) sorted; // by address
    size_t freed_count;
    uint64_t device_top, constant_top, host_shared_top; // how much of each range is used
    // What a GPU's driver has given, for every kind of memory, in place of the ranges of
    // address_map.h. It is far smaller, so its addresses are reused once all have had a turn.
    AddressRange given;
} Allocations;

// Picks an unused address for memory of this kind. It is a multiple of 1 MiB; 0 if none is left.
uint64_t allocations_reserve(Allocations *table, MemoryKind kind, uint64_t size);
// Whether the address is in the ranges that allocations_reserve picks from.
bool allocations_cover(const Allocations *table, uint64_t address);
// Adds a copy to the table, replacing any freed allocations that it overlaps, and returns the copy.
// The pointer is valid until the allocation is retired.
Allocation *allocations_add(Allocations *table, Allocation allocation);
// Marks it freed, after engine->release. The table may now forget it at any time.
void allocations_retire(Allocations *table, Allocation *allocation, uint32_t call);
// The live allocation that holds the address, or NULL.
Allocation *allocations_find(const Allocations *table, uint64_t address);
// The allocation, live or freed, closest to the address if within half of ALLOCATION_GAP; or NULL.
Allocation *allocations_near(const Allocations *table, uint64_t address);
void allocations_free(Allocations *table);

#endif
