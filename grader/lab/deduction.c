#include "grader/lab/deduction.h"

static const struct {
    const char *name, *words;
} LOSSES[LOSS_COUNT] = {
    [LOSS_NONE] = {"", ""},
    [LOSS_UNREADABLE] = {"unreadable", "a file that is not CUDA source"},
    [LOSS_COMPILE_ERROR] = {"compile-error", "a compile error"},
    [LOSS_WRONG_OUTPUT] = {"wrong-output", "a wrong answer"},
    [LOSS_CHANGED_INPUT] = {"changed-input", "an input that was overwritten"},
    [LOSS_CRASH] = {"crash", "a crash in host code"},
    [LOSS_EARLY_EXIT] = {"early-exit", "an exit before the work was done"},
    [LOSS_KERNEL_FAULT] = {"kernel-fault", "a failed assert or a trap in a kernel"},
    [LOSS_INSTRUCTION_LIMIT] = {"instruction-limit", "kernels that ran too long"},
    [LOSS_TIME_LIMIT] = {"time-limit", "host code that ran too long"},
    [LOSS_UNSUPPORTED] = {"unsupported", "something that the grader cannot run"},
    [LOSS_HOST_COMPUTING] = {"host-computing", "an answer computed on the host"},
    [LOSS_LIBRARY] = {"library", "an answer computed by a library"},
    [LOSS_INEFFICIENT] = {"inefficient", "a missed efficiency target"},
    [LOSS_NEEDS_CORRECT] = {"needs-correct", "answers that are not all right yet"},
    [LOSS_FINDING + FINDING_SHARED_RACE] = {NULL, "a race on shared memory"},
    [LOSS_FINDING + FINDING_GLOBAL_RACE] = {NULL, "a race on global memory"},
    [LOSS_FINDING + FINDING_OUT_OF_BOUNDS] = {NULL, "an access out of bounds"},
    [LOSS_FINDING + FINDING_UNINITIALIZED_READ] = {NULL, "a use of memory that nothing wrote"},
    [LOSS_FINDING + FINDING_BARRIER_DIVERGENCE] = {NULL, "a barrier that some threads miss"},
    [LOSS_FINDING + FINDING_BAD_WARP_MASK] = {NULL, "a wrong warp mask"},
    [LOSS_FINDING + FINDING_MISALIGNED] = {NULL, "a misaligned access"},
    [LOSS_FINDING + FINDING_INVALID_POINTER] = {NULL, "an invalid pointer"},
    [LOSS_FINDING + FINDING_INVALID_LAUNCH] = {NULL, "an invalid launch"},
    [LOSS_FINDING + FINDING_INVALID_COPY] = {NULL, "an invalid copy"},
    [LOSS_FINDING + FINDING_HANG] = {NULL, "a kernel that never ends"},
};

const char *loss_name(Loss loss) {
    return loss < LOSS_FINDING ? LOSSES[loss].name
                               : finding_kind_name((FindingKind)(loss - LOSS_FINDING));
}

const char *loss_words(Loss loss) {
    return LOSSES[loss].words;
}
