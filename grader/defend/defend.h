// Looks for ways to earn a lab's marks without doing its work.
#ifndef WARPREEL_GRADER_DEFEND_DEFEND_H
#define WARPREEL_GRADER_DEFEND_DEFEND_H

#include "grader/grade/grade.h"

// Each entry is a few whole sentences.
typedef struct {
    StringList holes; // a change really gained something
    StringList warnings;
    bool is_incomplete; // a change could not be tried, and a warning says so
} Weaknesses;

// rubric_risks.c: adds the warnings that follow from the rubric and the cases alone.
void defend_read_rubric(const Lab *lab, const CaseData *case_data, Weaknesses *found);
// Fails if a "per" that no answer can change is 0 in one of its cases.
bool defend_check_divisors(const Lab *lab, const CaseData *case_data, Error *error);
// case_risks.c: the part of defend_read_rubric that looks at the right answers.
void defend_read_cases(const Lab *lab, const CaseData *case_data, StringList *warnings);

// An answer, and what it earned unchanged. Its request has `case_data`.
typedef struct {
    GradeRequest request;
    Grade grade;
} GradedAnswer;

// trials.c: grades changed versions of the two, and prints a table of the scores. Returns false
// only if warpreel itself failed.
bool defend_try_changes(FILE *out, const GradedAnswer *solution, const GradedAnswer *starter,
                        Weaknesses *found, Error *error);
// fault_trials.c: likewise for a personal lab's faults and numbers.
bool defend_try_faults(FILE *out, const GradedAnswer *solution, Weaknesses *found, Error *error);

#endif
