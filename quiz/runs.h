// Compiles and runs questions' programs on all cores, and reads their answers.
#ifndef WARPREEL_QUIZ_RUNS_H
#define WARPREEL_QUIZ_RUNS_H

#include "quiz/question/question.h"
#include "tracer/host/compile/compile.h"

typedef struct {
    const char *name;
    CompilerChoice choice;
} QuizCompiler;

typedef struct {
    Question *const *questions;
    size_t count;
    QuizCompiler compiler;
    bool keeps_reels; // in the questions
    bool shows_progress;
} QuizRuns;

// Fills in an answer for each question, which is NO_ANSWER if its run settles none. Fails if a
// program cannot be compiled or run. This process must have no other children meanwhile.
bool quiz_run(const QuizRuns *runs, int64_t *answers, Error *error);

#endif
