// Runs a kernel from PTX text on the CPU engine, with no compiler and no program.
#ifndef WARPREEL_TESTS_UNIT_PTX_RUNNER_H
#define WARPREEL_TESTS_UNIT_PTX_RUNNER_H

#include "tracer/engine/engine.h"

enum { RUNNER_WORDS = 1024 };

typedef struct {
    Reel *reel; // the caller frees it
    Error error;
    bool has_run; // false if the text was refused, with the reason in `error`
    LaunchOutcome outcome;
    uint32_t words[RUNNER_WORDS]; // what the first parameter pointed to, which started as zeros
} PtxRun;

// Launches the text's first kernel. It is timed out after a few hundred thousand instructions.
PtxRun ptx_run(const char *text, size_t length, uint32_t blocks, uint32_t threads);

#endif
