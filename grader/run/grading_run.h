// The inside of one grading, for the files that run its cases, mark them and explain the marks.
#ifndef WARPREEL_GRADER_RUN_GRADING_RUN_H
#define WARPREEL_GRADER_RUN_GRADING_RUN_H

#include "grader/run/case_run.h"

#define NO_CASE SIZE_MAX

typedef struct {
    const char *file;
    CompilerChoice compiler;   // COMPILER_DEFAULT is clang here
    const char *seed;          // NULL for the lab's
    bool is_untrusted;         // someone else's: nothing of a hidden case is shown
    const char *reel_path;     // where to keep the reel of the first failure, or NULL
    const char *reel_name;     // what the feedback calls that file
    const CaseData *case_data; // already made from the seed, for many files; or NULL
} GradeRequest;

typedef struct {
    const Lab *lab;
    const GradeRequest *request;
    Sandbox *sandbox;
    Submission submission;
    Fixture fixture;
    CaseData *owned_case_data; // unless the request has them
    const CaseData *case_data; // these two are by case
    CaseResult *results;
    size_t *by_size;       // the cases, smallest first
    Deduction rejection;   // why the whole submission earns nothing, or DEDUCTION_NONE
    size_t rejection_case; // the case that showed it, or NO_CASE
} GradingRun;

// Close it whatever the result.
bool grading_open(GradingRun *grading, const Lab *lab, const GradeRequest *request,
                  bool allows_printf, Error *error);
bool grading_run_case(GradingRun *grading, size_t index, Error *error);
// Runs them all, and sets `rejection`.
bool grading_run_all(GradingRun *grading, Error *error);
void grading_close(GradingRun *grading);
bool grading_hides_case(const GradingRun *grading, size_t index);
// "odd (n = 777)"
Phrase grading_describe_case(const GradingRun *grading, size_t index);

#endif
