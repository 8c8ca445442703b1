// Turns the results of the cases into a score for each criterion.
#ifndef WARPREEL_GRADER_RUN_MARKS_H
#define WARPREEL_GRADER_RUN_MARKS_H

#include "grader/run/grading_run.h"

typedef struct {
    char *file, *text; // NULL when no line is to blame
    uint32_t line;
} BlamedLine;

// The result of one criterion. A string is NULL if there is nothing to say.
typedef struct {
    const Criterion *criterion;
    double score;
    Deduction deduction;
    bool is_capped;  // it met its own target, and lost points only through its prerequisite
    bool is_pending; // a person has yet to mark it, so its score of 0 must not be shown
    bool has_figure;
    double figure;
    char *summary;  // one line
    char *feedback; // whole lines; NULL if an earlier mark explains the same case
    BlamedLine blamed;
} Mark;

// Fills in each mark, except its feedback and its blamed line.
void marks_compute(const GradingRun *grading, Mark *marks);
// The case that best explains a lost mark: the smallest that failed, and a public one if possible.
size_t marks_case_to_explain(const GradingRun *grading, const Mark *mark);
double marks_figure(const GradingRun *grading, const Criterion *criterion, size_t index);
Phrase format_figure(double figure);

#endif
