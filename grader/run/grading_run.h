// One grading of one submission: its sandbox, its program, and the result of each case.
#ifndef WARPREEL_GRADER_RUN_GRADING_RUN_H
#define WARPREEL_GRADER_RUN_GRADING_RUN_H

#include "grader/run/case_run.h"

#define NO_CASE SIZE_MAX

// Writes the viewer as a page that holds the reel, and opens where `warpreel view` would with these
// options. The grader knows no viewer, so the command provides this.
typedef bool (*PageWriter)(const Reel *reel, const char *title, const StringList *options,
                           const char *path, Error *error);

typedef struct {
    const char *file;
    CompilerChoice compiler;     // COMPILER_DEFAULT is clang here
    const char *seed;            // NULL for the lab's
    bool is_untrusted;           // someone else's file: show nothing of a hidden case
    const char *reel_path;       // where to keep the reel of the first failure, or NULL
    const char *reel_name;       // what the feedback calls that file
    const CaseData *case_data;   // already generated, to share between submissions; or NULL
    const char *lab_word;        // how the user named the lab, or NULL
    BlockChoices recorded;       // for the reel to hold, besides its usual blocks
    bool omits_printf;           // even from one case by itself, which then runs as it is graded
    PageWriter write_page;       // for NAME.html beside NAME.reel; or NULL
    const CaseData *public_data; // as `case_data`, for the public seed where that is another
    StringList submitters;       // what those who handed it in are called, if that is known
} GradeRequest;

typedef struct {
    const Lab *lab;
    const GradeRequest *request;
    Sandbox *sandbox;
    Submission submission;
    Fixture fixture;
    CaseData *owned_case_data; // NULL if the request provides the data
    const CaseData *case_data; // this and `results` are indexed by case
    CaseResult *results;
    size_t *by_size;         // the cases, smallest first
    Deduction rejection;     // why the whole submission scores 0, or DEDUCTION_NONE
    size_t rejection_case;   // the case that showed it, or NO_CASE
    bool has_private_inputs; // so feedback must treat every case as hidden
    bool allows_printf;
} GradingRun;

typedef enum {
    PLAN_SKIP, // it keeps its result from private inputs, and is hidden
    PLAN_RUN,
    PLAN_RUN_TO_VIEW // its reel is likely to be kept, so record all that the viewer shows
} CasePlan;

// Decides about the case `by_size[rank]`, once the smaller ones have been dealt with.
typedef struct {
    CasePlan (*plan)(const GradingRun *grading, size_t rank, const void *context);
    const void *context;
} CasePlanner;

// Builds the submission and generates the cases. Call grading_close even if this fails.
bool grading_open(GradingRun *grading, const Lab *lab, const GradeRequest *request,
                  bool allows_printf, Error *error);
bool grading_run_case(GradingRun *grading, size_t index, CaseRunOptions options, Error *error);
// Runs the cases that the planner chooses, or all if it is NULL, and sets `rejection`.
bool grading_run_cases(GradingRun *grading, const CasePlanner *planner, Error *error);
// Replaces the inputs with those of the lab's public seed. The results stay, but not their files.
bool grading_use_public_inputs(GradingRun *grading, Error *error);
const char *grading_seed(const GradingRun *grading);
void grading_close(GradingRun *grading);
bool grading_hides_case(const GradingRun *grading, size_t index);
// "odd (n = 777)"
Phrase grading_describe_case(const GradingRun *grading, size_t index);

#endif
