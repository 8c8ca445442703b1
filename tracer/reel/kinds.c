#include "tracer/reel/kinds.h"

#include <assert.h>

const char *const SEVERITY_NAMES[SEVERITY_COUNT] = {
    [SEVERITY_ERROR] = "error",
    [SEVERITY_WARNING] = "warning",
};

// A number that is repeated, or that leaves a gap, is a compiler warning or error here.
#define FINDING_INFO(id, number, name, severity, ...)                                              \
    [number] = {name, SEVERITY_##severity, __VA_ARGS__},
const FindingKindInfo FINDING_KINDS[FINDING_KIND_COUNT] = {FINDING_KIND_TABLE(FINDING_INFO)};

const char *finding_kind_name(FindingKind kind) {
    assert((unsigned)kind < FINDING_KIND_COUNT);
    return FINDING_KINDS[kind].name;
}

// Kinds that are not listed have neither property.
const EventKindInfo EVENT_KINDS[EVENT_KIND_COUNT] = {
    [EVENT_LOAD] = {.has_lanes = true, .is_access = true},
    [EVENT_STORE] = {.has_lanes = true, .is_access = true},
    [EVENT_ATOMIC] = {.has_lanes = true, .is_access = true},
    [EVENT_SHUFFLE] = {.has_lanes = true},
};

const SpaceInfo MEMORY_SPACES[SPACE_COUNT] = {
    [SPACE_NONE] = {"registers"}, [SPACE_GLOBAL] = {"global"},     [SPACE_SHARED] = {"shared"},
    [SPACE_LOCAL] = {"local"},    [SPACE_CONSTANT] = {"constant"}, [SPACE_TEXTURE] = {"texture"},
};

const OperationKindInfo OPERATION_KINDS[OPERATION_KIND_COUNT] = {
    [OPERATION_LAUNCH] = {"launch", "launch", "kernels"},
    [OPERATION_COPY_TO_DEVICE] = {"copy-to-device", "copy to device", "copies to device"},
    [OPERATION_COPY_TO_HOST] = {"copy-to-host", "copy to host", "copies to host"},
    [OPERATION_COPY_ON_DEVICE] = {"copy-on-device", "copy on device", "copies on device"},
    [OPERATION_COPY_ON_HOST] = {"copy-on-host", "copy on host", "copies on host"},
    [OPERATION_MEMSET] = {"fill", "fill", "fills"},
    [OPERATION_LIBRARY] = {"library-call", "library call", "library calls"},
};

const LaunchOutcomeInfo LAUNCH_OUTCOMES[LAUNCH_OUTCOME_COUNT] = {
    [LAUNCH_COMPLETED] = {"completed", ""},
    [LAUNCH_FAULTED] = {"faulted", "stopped by a fault"},
    [LAUNCH_HUNG] = {"hung", "did not finish"},
    [LAUNCH_INTERRUPTED] = {"interrupted", "interrupted"},
    [LAUNCH_UNSUPPORTED] = {"unsupported", "stopped at something that warpreel lacks"},
    [LAUNCH_ABANDONED] = {"abandoned", "stopped, perhaps by what skipped blocks did not write"},
};

const char *const ENDING_NAMES[ENDING_COUNT] = {
    [ENDING_EXITED] = "exited",           [ENDING_CRASHED] = "crashed",
    [ENDING_INTERRUPTED] = "interrupted", [ENDING_TIMED_OUT] = "timed-out",
    [ENDING_REFUSED] = "refused",
};
