// Why a case fails or marks are lost. Results call it the "cause"; docs/grading.md lists the names.
#ifndef WARPREEL_GRADER_LAB_DEDUCTION_H
#define WARPREEL_GRADER_LAB_DEDUCTION_H

#include "tracer/reel/reel.h"

typedef enum {
    DEDUCTION_NONE,
    DEDUCTION_UNREADABLE,
    DEDUCTION_WRONG_STARTER,
    DEDUCTION_COMPILE_ERROR,
    DEDUCTION_WRONG_OUTPUT,
    DEDUCTION_CHANGED_INPUT,
    DEDUCTION_CRASH,
    DEDUCTION_EARLY_EXIT,
    DEDUCTION_KERNEL_FAULT,
    DEDUCTION_INSTRUCTION_LIMIT,
    DEDUCTION_TIME_LIMIT,
    DEDUCTION_UNSUPPORTED,
    DEDUCTION_HOST_COMPUTING,
    DEDUCTION_LIBRARY,
    DEDUCTION_INEFFICIENT,
    DEDUCTION_NEEDS_CORRECT,
    DEDUCTION_FINDING, // plus a FindingKind; stays last, and only deduction.c relies on that
    DEDUCTION_COUNT = DEDUCTION_FINDING + FINDING_KIND_COUNT
} Deduction;

Deduction deduction_for_finding(FindingKind kind);
bool deduction_is_finding(Deduction deduction);
// Whether the case was stopped at a limit on time or on instructions.
bool deduction_is_overrun(Deduction deduction);

// "wrong-output", or empty for DEDUCTION_NONE.
const char *deduction_name(Deduction deduction);
// "a wrong answer"
const char *deduction_description(Deduction deduction);

#endif
