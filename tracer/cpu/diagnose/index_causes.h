// Looks at how a bad address was computed, for a cause that deserves advice of its own.
#ifndef WARPREEL_CPU_DIAGNOSE_INDEX_CAUSES_H
#define WARPREEL_CPU_DIAGNOSE_INDEX_CAUSES_H

#include "tracer/cpu/diagnose/diagnosis.h"

// A sum or product of numbers that are not negative, which came out negative in 32 bits.
typedef struct {
    bool has_happened;
    uint32_t pc;
    int64_t exact;
    int32_t wrapped;
} IndexOverflow;

// Whether an overflow made the index of this lane's access negative. It reads the registers, so it
// must be called at the access.
IndexOverflow find_overflow(const Warp *warp, uint32_t pc, uint32_t lane);
// Replaces the finding's advice, and adds the place of the overflow.
void explain_overflow(Diagnosis *diagnosis, ThreadSite access, IndexOverflow overflow);

// Advice if the access at `pc` came to this address by misusing the allocation's pitch, else NULL.
const char *pitch_advice(const Diagnosis *diagnosis, uint32_t pc, const Allocation *allocation,
                         uint64_t address);

#endif
