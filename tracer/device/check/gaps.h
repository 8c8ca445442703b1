// Measures which elements of a box of memory hold no value, and weighs the evidence on why.
//
// Host code's reads are not seen, and copying spare room is no mistake. So the shape of the gaps is
// compared with the shape of the launch, and with the sizes that the kernel knows.
#ifndef WARPREEL_DEVICE_CHECK_GAPS_H
#define WARPREEL_DEVICE_CHECK_GAPS_H

#include "tracer/device/check/memory_checks.h"

// Elements are numbered from the start of the box, as if its rows had no space between them. One
// is missing only if all its bytes are undefined, so padding never is.
typedef struct {
    bool are_stale; // the gaps are what no kernel stored, and may have earlier values
    uint32_t element_bytes;
    uint64_t columns;        // elements in a row of the box
    uint64_t count, missing; // elements
    uint64_t gap_count;
    uint64_t first, first_end; // the first gap
    uint64_t last, last_end;
    uint64_t start, offset, last_offset; // in the allocation: of the box, and of those two gaps
} Gaps;

typedef enum {
    GAP_HARMLESS,     // nothing is missing, or it is spare room
    GAP_UNEXPLAINED,  // a right program could do the same
    GAP_UNUSED,       // nothing at all wrote the allocation, and no kernel got it
    GAP_NOT_STORED,   // the same, but a kernel got it
    GAP_COPIED_UNSET, // a kernel filled it from memory that had no values
    GAP_SIZE_IN_ELEMENTS,
    GAP_ROUNDED_DOWN,
    GAP_WHOLE_BLOCKS, // the same shape, but the rest may be meant for the host, or not exist
    GAP_TOO_FEW_THREADS,
    GAP_TOO_FEW_BLOCKS, // for a kernel that leaves one result for each
    GAP_NO_BLOCK_INDEX,
    GAP_NO_Y,
    GAP_COUNT_TOO_SMALL,
    GAP_NO_ELSE,
    GAP_SWAPPED,
    GAP_CAUSE_COUNT
} GapCause;

Gaps gaps_measure(const MemoryChecks *checks, MemoryBox box, bool are_stale);
GapCause gaps_explain(const MemoryChecks *checks, const Allocation *allocation, const Gaps *gaps);

#endif
