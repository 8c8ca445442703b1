#include "grader/lab/deduction.h"

#include <assert.h>

static const struct {
    const char *name, *description;
} DEDUCTIONS[DEDUCTION_FINDING] = {
    [DEDUCTION_NONE] = {"", ""},
    [DEDUCTION_UNREADABLE] = {"unreadable", "a submission with no one CUDA file to grade"},
    [DEDUCTION_WRONG_STARTER] = {"wrong-starter", "a starter that is not the student's own"},
    [DEDUCTION_COMPILE_ERROR] = {"compile-error", "a compile error"},
    [DEDUCTION_WRONG_OUTPUT] = {"wrong-output", "a wrong answer"},
    [DEDUCTION_CHANGED_INPUT] = {"changed-input", "an input that was overwritten"},
    [DEDUCTION_CRASH] = {"crash", "a crash in host code"},
    [DEDUCTION_EARLY_EXIT] = {"early-exit", "an exit before the work was done"},
    [DEDUCTION_KERNEL_FAULT] = {"kernel-fault", "a failed assert or a trap in a kernel"},
    [DEDUCTION_INSTRUCTION_LIMIT] = {"instruction-limit", "kernels that ran too long"},
    [DEDUCTION_TIME_LIMIT] = {"time-limit", "host code that ran too long"},
    [DEDUCTION_UNSUPPORTED] = {"unsupported", "something that the grader cannot run"},
    [DEDUCTION_HOST_COMPUTING] = {"host-computing", "an answer computed on the host"},
    [DEDUCTION_LIBRARY] = {"library", "an answer computed by a library"},
    [DEDUCTION_INEFFICIENT] = {"inefficient", "a missed efficiency target"},
    [DEDUCTION_NEEDS_CORRECT] = {"needs-correct", "cases that are still wrong"},
};

Deduction deduction_for_finding(FindingKind kind) {
    assert((unsigned)kind < FINDING_KIND_COUNT);
    return (Deduction)(DEDUCTION_FINDING + (int)kind);
}

bool deduction_is_finding(Deduction deduction) {
    assert((unsigned)deduction < DEDUCTION_COUNT);
    return deduction >= DEDUCTION_FINDING;
}

const char *deduction_name(Deduction deduction) {
    const char *name = deduction_is_finding(deduction)
                           ? FINDING_KINDS[deduction - DEDUCTION_FINDING].name
                           : DEDUCTIONS[deduction].name;
    assert(name && "every deduction has a row");
    return name;
}

const char *deduction_description(Deduction deduction) {
    return deduction_is_finding(deduction) ? FINDING_KINDS[deduction - DEDUCTION_FINDING].title
                                           : DEDUCTIONS[deduction].description;
}

bool deduction_is_overrun(Deduction deduction) {
    return deduction == DEDUCTION_TIME_LIMIT || deduction == DEDUCTION_INSTRUCTION_LIMIT;
}
