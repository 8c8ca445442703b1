#include "tracer/device/tracee/diagnostics.h"

#include "tracer/base/file.h"
#include "tracer/base/text.h"

#include <inttypes.h>
#include <stdlib.h>

const char *describe_memory(const Allocation *allocation) {
    static const char *const NAMES[] = {[MEMORY_DEVICE] = "device memory",
                                        [MEMORY_CONSTANT] = "constant memory",
                                        [MEMORY_MANAGED] = "managed memory",
                                        [MEMORY_PINNED] = "pinned host memory"};
    return NAMES[allocation->kind];
}

char *diagnostics_describe_site(HostDiagnostics *diagnostics, uint32_t site) {
    ReelLocation location = call_sites_locate(&diagnostics->sites, site);
    if (location.source == REEL_NONE)
        return NULL;
    const char *path = diagnostics->reel->sources.items[location.source].path;
    return text_format("%s:%u", file_base_name(path), location.line);
}

void diagnostics_add_place(HostDiagnostics *diagnostics, ReelFinding *finding, uint32_t site,
                           char *label) {
    ReelLocation location = call_sites_locate(&diagnostics->sites, site);
    if (location.source == REEL_NONE && finding->places.count > 0)
        free(label);
    else
        *LIST_ADD(finding->places) =
            (ReelPlace){.location = location, .label = label, .site = REEL_NONE};
}

void diagnostics_report(HostDiagnostics *diagnostics, uint32_t site, HostMistake mistake,
                        char *label, char *message) {
    ReelFinding finding = {.kind = mistake.kind,
                           .severity = FINDING_KINDS[mistake.kind].severity,
                           .message = message,
                           .advice = alloc_string(mistake.advice),
                           .launch = REEL_NONE};
    diagnostics_add_place(diagnostics, &finding, site, label);
    const Allocation *allocation = mistake.allocation;
    if (allocation && allocation->freed)
        diagnostics_add_place(diagnostics, &finding, allocation->freed_by,
                              alloc_string("freed here"));
    else if (allocation)
        diagnostics_add_place(diagnostics, &finding, allocation->allocated_by,
                              text_format("%" PRIu64 " bytes of %s are allocated here",
                                          allocation->size, describe_memory(allocation)));
    reel_add_host_finding(diagnostics->reel, finding);
}

// Returns the message, and fills in the advice and perhaps another kind.
static char *explain_crash(uint64_t address, HostMistake *mistake) {
    const Allocation *allocation = mistake->allocation;
    if (allocation->kind == MEMORY_DEVICE || allocation->kind == MEMORY_CONSTANT) {
        mistake->advice = "Only kernels can follow a pointer from cudaMalloc. Copy the data to a "
                          "host array with cudaMemcpy, or allocate it with cudaMallocManaged. "
                          "Release device memory with cudaFree, not with free or delete.";
        return alloc_string("Host code uses a pointer to device memory as if it were its own.");
    }
    if (allocation->freed) {
        mistake->advice = "Use the results before freeing the memory, or resetting the device.";
        return text_format("Host code uses %s after it was freed.", describe_memory(allocation));
    }
    if (address < allocation->address) {
        mistake->advice = "Check for a negative index. Release this memory with cudaFree or "
                          "cudaFreeHost, not with free or delete, which look just before it.";
        return text_format("Host code reaches %" PRIu64 " bytes before the start of %s.",
                           allocation->address - address, describe_memory(allocation));
    }
    mistake->kind = FINDING_OUT_OF_BOUNDS;
    mistake->advice = "Sizes are in bytes: allocate count * sizeof(element).";
    return text_format("Host code reaches byte %" PRIu64 " of %s that has only %" PRIu64 " bytes.",
                       address - allocation->address, describe_memory(allocation),
                       allocation->size);
}

void diagnostics_report_crash(HostDiagnostics *diagnostics, uint32_t site,
                              const Allocation *allocation, uint64_t address) {
    HostMistake mistake = {.kind = FINDING_INVALID_POINTER, .allocation = allocation};
    char *message = explain_crash(address, &mistake);
    diagnostics_report(diagnostics, site, mistake, alloc_string("the program crashes here"),
                       message);
}

void diagnostics_stop_run(HostDiagnostics *diagnostics, Ending ending, char *message) {
    if (diagnostics->has_stopped) {
        free(message);
        return;
    }
    diagnostics->has_stopped = true;
    reel_set_ending(diagnostics->reel, ending, message);
}
