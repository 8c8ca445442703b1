// Explains lost marks to the student: what went wrong, on which line, and how to see it.
#ifndef WARPREEL_GRADER_FEEDBACK_FEEDBACK_H
#define WARPREEL_GRADER_FEEDBACK_FEEDBACK_H

#include "grader/run/marks.h"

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
