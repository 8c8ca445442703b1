// Turns the results of the cases into a score for each criterion.
#ifndef WARPREEL_GRADER_RUN_MARKS_H
#define WARPREEL_GRADER_RUN_MARKS_H

#include "grader/run/grading_run.h"

typedef struct {
    char *file, *text; // NULL when no line is to blame
    uint32_t line;
} BlamedLine;

// What one criterion gave. Strings are NULL where there is nothing to say.
typedef struct {
    const Criterion *criterion;
    double score;
    Deduction deduction;
    bool is_capped; // it met its own target, and lost only through the criterion that it needs
    bool has_figure;
    double figure;
    char *summary;  // one line
    char *feedback; // whole lines, on what went wrong; an earlier mark may have said it already
    BlamedLine blamed;
} Mark;

// Fills in all of each mark but its lesson and line.
void marks_compute(const GradingRun *grading, Mark *marks);
// The case to explain a mark by: the smallest that lost it, and a public one where there is one.
size_t marks_case_to_explain(const GradingRun *grading, const Mark *mark);
double marks_figure(const GradingRun *grading, const Criterion *criterion, size_t index);
Phrase format_figure(double figure);

#endif
