// The inside of one grading, for the files that run its cases, mark them and explain the marks.
#ifndef WARPREEL_GRADER_EXAM_H
#define WARPREEL_GRADER_EXAM_H

#include "grader/attempt.h"
#include "grader/grade.h"

#define NO_CASE SIZE_MAX

typedef struct {
    const Lab *lab;
    const GradeRequest *request;
    Sandbox *sandbox;
    Submission submission;
    Bench bench;
    Problem *own_problems;   // unless the request has them
    const Problem *problems; // these two are by case
    Attempt *attempts;
    size_t *by_size;  // the cases, smallest first
    Loss void_loss;   // why the whole submission earns nothing, or LOSS_NONE
    size_t void_case; // the case that showed it, or NO_CASE
} Exam;

// A place in a case's reel.
typedef struct {
    size_t in_case; // NO_CASE if there is nothing to show
    Text options;   // for `warpreel view`, each with a space in front
} Moment;

// What an explanation is written into.
typedef struct {
    Printer printer;
    BlamedLine blamed;
    Moment moment;
    bool has_output; // what the program printed has been shown already
} Lesson;

// exam.c. Close it whatever the result.
bool exam_open(Exam *exam, const Lab *lab, const GradeRequest *request, bool prints, Error *error);
bool exam_run_case(Exam *exam, size_t index, Error *error);
// Runs them all, and sets `void_loss`.
bool exam_run(Exam *exam, Error *error);
void exam_close(Exam *exam);
bool exam_hides(const Exam *exam, size_t index);
// "odd (n = 777)"
Phrase exam_case_words(const Exam *exam, size_t index);

// marks.c
// Fills in all of each mark but its lesson and line.
void marks_give(const Exam *exam, Mark *marks);
// The case to explain a mark by: the smallest that lost it, and a public one where there is one.
size_t marks_telling_case(const Exam *exam, const Mark *mark);
double marks_figure(const Exam *exam, const Criterion *criterion, size_t index);
Phrase figure_words(double figure);

// lesson_case.c: why a case is not right; and its error findings.
void lesson_of_failure(const Exam *exam, size_t index, Lesson *lesson);
void lesson_of_errors(const Exam *exam, size_t index, Lesson *lesson);
// lesson_values.c: expected beside actual, and who wrote it. This may run the case again.
void lesson_of_mismatch(const Exam *exam, size_t index, Lesson *lesson);
// lesson_cost.c
void lesson_of_cost(const Exam *exam, const Mark *mark, size_t index, Lesson *lesson);

// lesson.c
// Makes it the blamed line, unless there is one. The second prints it too.
void lesson_note_blame(Lesson *lesson, const Reel *reel, ReelLocation location);
void lesson_blame(Lesson *lesson, const Reel *reel, ReelLocation location);
// Sets the moment, unless there is one.
void lesson_show(Lesson *lesson, size_t index, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Keeps the moment's reel, and gives the command that opens it; NULL, with the error, if it cannot.
char *lesson_keep_reel(const Exam *exam, const Moment *moment, Error *error);
// Adds a space, and the word as a shell needs it.
void add_shell_word(Text *command, const char *word);
void blamed_line_free(BlamedLine *blamed);

#endif
