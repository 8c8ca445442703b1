// What the reel says about host code: findings at its lines, and why the device stopped the run.
#ifndef WARPREEL_DEVICE_TRACEE_DIAGNOSTICS_H
#define WARPREEL_DEVICE_TRACEE_DIAGNOSTICS_H

#include "tracer/device/tracee/call_sites.h"
#include "tracer/engine/allocations.h"
#include "tracer/include/clang/warpreel_cuda_types.h"

typedef struct {
    Reel *reel;
    CallSites sites;
    uint32_t failure_notes; // how many notes tell of calls that failed
    bool has_stopped;
} HostDiagnostics;

typedef struct {
    FindingKind kind;
    cudaError_t error; // what the call returns
    const char *advice;
    const Allocation *allocation; // the memory involved, or NULL
} HostMistake;

// "device memory", "pinned host memory" and so on.
const char *describe_memory(const Allocation *allocation);
// "scan.cu:21", which the caller frees; or NULL.
char *diagnostics_describe_site(HostDiagnostics *diagnostics, uint32_t site);
// Takes ownership of the label. Only a finding's first place is kept if its line is unknown.
void diagnostics_add_place(HostDiagnostics *diagnostics, ReelFinding *finding, uint32_t site,
                           char *label);
// Adds a finding at the site, and at the line that allocated or freed its memory. Takes ownership
// of the label and the message.
void diagnostics_report(HostDiagnostics *diagnostics, uint32_t site, HostMistake mistake,
                        char *label, char *message);
// Host code has crashed at an address in or near this allocation.
void diagnostics_report_crash(HostDiagnostics *diagnostics, uint32_t site,
                              const Allocation *allocation, uint64_t address);
// Ends the run, unless it has ended already. Takes ownership of the message.
void diagnostics_stop_run(HostDiagnostics *diagnostics, Ending ending, char *message);

#endif
