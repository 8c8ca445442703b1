// One run of a submission on one case, judged.
//
// The device and its engine run in a worker process, so that whatever a submission's kernels do to
// them costs that case and no more.
#ifndef WARPREEL_GRADER_RUN_CASE_RUN_H
#define WARPREEL_GRADER_RUN_CASE_RUN_H

#include "grader/lab/metrics.h"
#include "grader/run/compare.h"
#include "grader/submission/submission.h"

// What all of a submission's attempts share.
typedef struct {
    const Lab *lab;
    Sandbox *sandbox;
    const Submission *submission;
} Bench;

typedef struct {
    bool is_blind;           // see tracer/device/trial.h; nothing is kept of such a run
    const Mismatch *watched; // find who last wrote this element
    const Writer *recorded;  // record this launch and block
} AttemptRequest;

// It holds no pointers, since it crosses from the worker.
typedef struct {
    Loss loss;       // LOSS_NONE if the case is right
    uint32_t errors; // a bit for each kind of error finding
    Loss first_error;
    bool was_run;
    Mismatch mismatch;
    Tally tally;
    Audit audit;
    uint64_t private_bytes;
} Attempt;

// False only if the fault is not the submission's.
bool attempt_run(const Bench *bench, const Problem *problem, AttemptRequest request,
                 Attempt *attempt, Error *error);
// What the latest attempt at the problem left, for the caller to free. The reel is NULL if the
// worker died.
Reel *attempt_reel(const Bench *bench, const Problem *problem);
char *attempt_output(const Bench *bench, const Problem *problem);

#endif
