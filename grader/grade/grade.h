// Grades one file against one lab. docs/grading.md says how.
#ifndef WARPREEL_GRADER_GRADE_GRADE_H
#define WARPREEL_GRADER_GRADE_GRADE_H

#include "grader/feedback/feedback.h"
#include "grader/grade/ranking.h"

#include <stdio.h>

typedef struct {
    Deduction deduction; // DEDUCTION_NONE if its outputs are right
    uint32_t errors;     // a bit for each kind of error finding
    bool is_near;        // see mismatch_is_near
} CaseVerdict;

typedef struct {
    const Lab *lab;
    char *file, *compiler;
    char *owner; // in a personal lab, whose starter it is; or NULL
    // If an output is wrong and the file lacks its starter's numbers, sentences that say so.
    char *numbers_warning;
    double score;
    Mark *marks;           // one for each criterion
    CaseVerdict *verdicts; // one for each case
    Deduction deduction;   // the first one that has feedback
    char *rejection_text;  // why the whole submission scores 0, in whole lines; or NULL
    KeptCase kept;         // the first failure
    char *note;            // why the reel could not be kept, or NULL
    Ranking ranking;       // if the lab has a leaderboard
} Grade;

// Returns false only if warpreel itself failed: a bad submission still gets a grade. Call
// grade_free even then.
bool grade_file(const Lab *lab, const GradeRequest *request, Grade *grade, Error *error);
void grade_free(Grade *grade);
// Whether it has all the points that the grader gives: without any bonus, or with it.
bool grade_is_full(const Grade *grade);
bool grade_is_perfect(const Grade *grade);

// What Grade.numbers_warning holds, or NULL, for the cases that have run. The caller frees it.
char *grade_warn_of_numbers(const GradingRun *grading);

// Checks that a submission can be fully isolated. If not, this fails when `is_required`, and
// otherwise warns on standard error. `others` is the folder of other students' work, or NULL.
bool grade_check_isolation(const Lab *lab, const char *others, bool is_required, Error *error);

typedef struct {
    bool is_right, has_reel;
} CaseOutcome;

// Runs one case with printf enabled, prints what happened, and saves its reel. There is no score.
bool grade_one_case(const Lab *lab, const GradeRequest *request, const LabCase *chosen, FILE *out,
                    CaseOutcome *outcome, Error *error);

#endif
