// Runs a submission on one case, and checks the result.
//
// The device and its engine run in a worker process, so a submission that exhausts them loses only
// that case.
#ifndef WARPREEL_GRADER_RUN_CASE_RUN_H
#define WARPREEL_GRADER_RUN_CASE_RUN_H

#include "grader/lab/metrics.h"
#include "grader/run/compare.h"
#include "grader/submission/submission.h"
#include "tracer/reel/block_choice.h"

// What all the runs of one submission share.
typedef struct {
    const Lab *lab;
    Sandbox *sandbox;
    const Submission *submission;
} Fixture;

typedef struct {
    bool masks_readback; // see TestIo; such a run saves no reel and no output
    uint64_t skipped_count_bytes;
    const Mismatch *watched; // find who last wrote this element
    BlockChoices recorded;   // borrowed
    bool lifts_limit;        // on instructions
    bool is_serial;          // see GradingHooks
    bool keeps_contents;     // the reel gets whole arrays, and the expected outputs
    bool needs_no_reel;      // so no block is recorded, which changes no result
} CaseRunOptions;

// It holds no pointers, because it is copied out of the worker process.
typedef struct {
    Deduction deduction; // DEDUCTION_NONE if the case is right
    uint32_t errors;     // a bit for each kind of error finding
    Deduction first_error;
    bool was_run;
    bool is_private; // left from private inputs, when the other results are from public ones
    Mismatch mismatch;
    CaseMetrics metrics;
    GradingHooks hooks;
    uint64_t private_bytes, count_bytes;
} CaseResult;

// Returns false only if warpreel or the machine failed.
bool case_run(const Fixture *fixture, const CaseData *data, CaseRunOptions request,
              CaseResult *result, Error *error);
// The reel and the output of the case's latest run. The caller frees them. The reel is NULL if the
// worker died, or if the run needed none.
Reel *case_run_reel(const Fixture *fixture, const CaseData *data);
char *case_run_output(const Fixture *fixture, const CaseData *data);
// Removes both.
void case_run_forget(const Fixture *fixture, const CaseData *data);

#endif
