// Mistakes that stop a launch on a GPU too. Each function reports one, stops the launch, and
// returns false. Under --keep-going, a stray load, store or atomic does not stop the launch.
#ifndef WARPREEL_CPU_DIAGNOSE_FAULTS_H
#define WARPREEL_CPU_DIAGNOSE_FAULTS_H

#include "tracer/cpu/state/local.h"

typedef enum { CALL_WITHOUT_FUNCTION, CALL_TOO_DEEP, CALL_FREES_NOTHING } BadCall;

bool report_invalid_address(Warp *warp, uint32_t pc, uint32_t lane, PtxSpace space,
                            uint64_t address);
// `verdict` is LOCAL_VALID only for an atomic, which local memory does not allow.
bool report_local(Warp *warp, uint32_t pc, uint32_t lane, uint64_t address, LocalVerdict verdict,
                  LocalExtent extent);
bool report_misaligned(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address);
bool report_bad_texture(Warp *warp, uint32_t pc, uint32_t lane);
bool report_bad_call(Warp *warp, uint32_t pc, uint32_t lane, BadCall what);
// The kernel stopped itself, with a trap or an assertion. That makes a note, and no finding.
bool report_abort(Warp *warp, uint32_t pc, const char *cause, StickyError sticky);

#endif
