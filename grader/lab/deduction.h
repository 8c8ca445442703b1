// Why a case fails or marks are lost. docs/grading.md lists the names, which are in results.
#ifndef WARPREEL_GRADER_LAB_DEDUCTION_H
#define WARPREEL_GRADER_LAB_DEDUCTION_H

#include "tracer/reel/reel.h"

typedef enum {
    LOSS_NONE,
    LOSS_UNREADABLE,
    LOSS_COMPILE_ERROR,
    LOSS_WRONG_OUTPUT,
    LOSS_CHANGED_INPUT,
    LOSS_CRASH,
    LOSS_EARLY_EXIT,
    LOSS_KERNEL_FAULT,
    LOSS_INSTRUCTION_LIMIT,
    LOSS_TIME_LIMIT,
    LOSS_UNSUPPORTED,
    LOSS_HOST_COMPUTING,
    LOSS_LIBRARY,
    LOSS_INEFFICIENT,
    LOSS_NEEDS_CORRECT,
    LOSS_FINDING, // plus a FindingKind
    LOSS_COUNT = LOSS_FINDING + FINDING_KIND_COUNT
} Loss;

static inline Loss loss_of_finding(FindingKind kind) {
    return (Loss)(LOSS_FINDING + (int)kind);
}

// "wrong-output", or empty for LOSS_NONE.
const char *loss_name(Loss loss);
// "a wrong answer"
const char *loss_words(Loss loss);

#endif
