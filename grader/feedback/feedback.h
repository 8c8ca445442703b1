// Explains lost marks to the student: what went wrong, on which line, and how to see it.
#ifndef WARPREEL_GRADER_FEEDBACK_FEEDBACK_H
#define WARPREEL_GRADER_FEEDBACK_FEEDBACK_H

#include "grader/run/marks.h"

// A place in a case's reel.
typedef struct {
    size_t case_index; // NO_CASE if there is nothing to show
    Text options;      // for `warpreel view`, each with a space in front
} ViewTarget;

// What an explanation is written into.
typedef struct {
    Printer printer;
    BlamedLine blamed;
    ViewTarget view;
    bool has_output; // what the program printed has been shown already
} Feedback;

// lesson_case.c: why a case is not right; and its error findings.
void feedback_explain_failure(const GradingRun *grading, size_t index, Feedback *feedback);
void feedback_explain_errors(const GradingRun *grading, size_t index, Feedback *feedback);
// lesson_values.c: expected beside actual, and who wrote it. This may run the case again.
void feedback_explain_mismatch(const GradingRun *grading, size_t index, Feedback *feedback);
// lesson_cost.c
void feedback_explain_cost(const GradingRun *grading, const Mark *mark, size_t index,
                           Feedback *feedback);

// lesson.c
// Makes it the blamed line, unless there is one. The second prints it too.
void feedback_set_blame(Feedback *feedback, const Reel *reel, ReelLocation location);
void feedback_print_blame(Feedback *feedback, const Reel *reel, ReelLocation location);
// Sets the moment, unless there is one.
void feedback_set_view(Feedback *feedback, size_t index, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Keeps the moment's reel, and gives the command that opens it; NULL, with the error, if it cannot.
char *feedback_save_reel(const GradingRun *grading, const ViewTarget *view, Error *error);
// Adds a space, and the word as a shell needs it.
void add_shell_argument(Text *command, const char *word);
void blamed_line_free(BlamedLine *blamed);

#endif
