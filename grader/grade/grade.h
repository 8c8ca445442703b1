// Grades one file against one lab. docs/grading.md says how.
#ifndef WARPREEL_GRADER_GRADE_GRADE_H
#define WARPREEL_GRADER_GRADE_GRADE_H

#include "grader/run/marks.h"

#include <stdio.h>

typedef struct {
    Deduction deduction; // DEDUCTION_NONE if its outputs are right
    uint32_t errors;     // a bit for each kind of error finding
} CaseVerdict;

typedef struct {
    const Lab *lab;
    char *file, *compiler;
    double score;
    Mark *marks;           // one for each criterion
    CaseVerdict *verdicts; // one for each case
    Deduction deduction;   // of the first lesson
    char *rejection_text;  // why it earns nothing at all, in whole lines; or NULL
    char *view;            // the command that shows the first failure, or NULL
    char *note;            // why the reel could not be kept, or NULL
} Grade;

// False only if warpreel could not grade it: a bad submission gets a grade. Free it either way.
bool grade_file(const Lab *lab, const GradeRequest *request, Grade *grade, Error *error);
void grade_free(Grade *grade);
bool grade_is_full(const Grade *grade);

// Where a submission to the lab cannot be wholly isolated, this fails if that is required, and
// otherwise says so on standard error. `others` is where other students' work lies, or NULL.
bool grade_check_isolation(const Lab *lab, const char *others, bool is_required, Error *error);

// Runs one case with printf working, tells what happened, and keeps its reel. It gives no score.
bool grade_one_case(const Lab *lab, const GradeRequest *request, const LabCase *chosen, FILE *out,
                    bool *is_right, Error *error);

#endif
