// What has happened to each allocation, for the checks that look across calls. Each check is a file
// of this folder, and memory_checks.h calls them.
#ifndef WARPREEL_DEVICE_CHECK_HISTORY_H
#define WARPREEL_DEVICE_CHECK_HISTORY_H

#include "tracer/base/phrase.h"
#include "tracer/device/memory/memory.h"
#include "tracer/device/tracee/diagnostics.h"

// Set the first six fields; the rest starts as zero.
typedef struct {
    bool is_enabled;
    bool is_graded;
    bool has_several_devices;
    DeviceMemory *memory;
    HostDiagnostics *diagnostics;
    const Declarations *declarations; // may be NULL
    uint64_t allocation_count;        // so far; the clock of `serial` and `last_use`
    Map last_by_holder;      // leaks.c's: the address of the last allocation into each variable
    uint64_t largest_output; // bytes of the largest allocation that a kernel has written
} MemoryChecks;

// Numbers that may be the size of an array.
typedef struct {
    uint32_t items[LIMIT_KERNEL_SIZES];
    uint32_t count;
    bool has_one; // 1 is never an item
} KernelSizes;

// What a launch read, beside one array that it wrote.
typedef struct {
    uint64_t whole_bytes;    // of its largest input, if it read that to the end; else 0
    uint64_t read, capacity; // values of that input: up to the last one read, and in all
    bool is_swept;           // different threads read the same values of it, as for all pairs
    bool may_have_mask;      // it wrote another array too, or one input decided to read another
} KernelInputs;

// A launch that was given an allocation, or reached it through other memory.
typedef struct {
    bool is_set;
    uint32_t site, launch;
    uint64_t signature;             // a hash of the kernel, its shape and its arguments
    const Declaration *declaration; // of the parameter or variable; NULL if unknown
    uint64_t origin;                // the offset of the kernel's element 0
    FirstAccess write;
    uint32_t flags;        // UsageFlag
    uint8_t store_indices; // IndexSource
    KernelInputs inputs;
    KernelSizes arguments; // the integers among its arguments
    KernelSizes sizes;     // those, and the bounds in its code
} KernelVisit;

typedef struct AllocationHistory {
    WireAddress holder;  // the variable in which the program got the pointer, or 0
    uint64_t serial;     // allocation_count, with this one
    uint64_t last_use;   // allocation_count at its last launch or copy; 0 if there was none
    uint32_t flags;      // the UsageFlag of every launch so far
    bool met_filter;     // it was given to a kernel that stores only for some data
    KernelVisit visitor; // the last
    KernelVisit writer;  // the largest of the last ones that wrote the same array

    ByteSet stored;    // by kernels; no longer kept up once data has indexed a store
    uint64_t end_hash; // of the last bytes of managed memory, after the last launch that wrote it

    bool has_fresh_pages;  // fresh_managed.c's
    ReelFinding unwritten; // unwritten.c's: held back until the end, if it has a message
    struct {
        uint64_t offset;       // of its first gap
        uint64_t signature;    // of the writer at that time
        uint64_t unused_bytes; // of the copy, if no kernel had got the memory; else 0
        bool is_partial, is_stale;
    } gap;
    struct {               // leaks.c's
        uint64_t previous; // the address of the last allocation into the same variable
        uint64_t number;   // in that chain of live allocations, from 1
        bool is_kept;      // the program still had the pointer some allocations later
    } pass;
    struct { // memsets.c's: the last one, if nothing has used or replaced its bytes since
        int32_t value;
        uint32_t site;
        uint64_t start, end;
    } memset;
    struct { // symbols.c's
        bool is_written;
        uint64_t initial_hash;
        bool is_changed; // by a copy from the host, at `site`
        uint32_t site;
        bool is_read; // since then
    } symbol;
} AllocationHistory;

// The allocation's history, which starts on first use. NULL if the checks are off, and for NULL or
// memory from a kernel's malloc.
AllocationHistory *history_of(const MemoryChecks *checks, Allocation *allocation);
// Describes a launch, and which of its pointers leads to this address.
KernelVisit history_describe_visit(const MemoryChecks *checks, const Launch *launch, uint32_t index,
                                   const Allocation *allocation, uint64_t address);
const char *visit_kernel_name(const MemoryChecks *checks, const KernelVisit *visit);
// A finding with its kind's usual severity, and no places. Takes ownership of the message.
ReelFinding host_finding(FindingKind kind, char *message, const char *advice);
// Adds a line of a kernel, if it is known. Takes ownership of the label.
void add_kernel_place(ReelFinding *finding, ReelLocation location, char *label);

#endif
