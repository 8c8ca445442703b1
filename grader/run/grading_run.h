// The inside of one grading, for the files that run its cases, mark them and explain the marks.
#ifndef WARPREEL_GRADER_RUN_GRADING_RUN_H
#define WARPREEL_GRADER_RUN_GRADING_RUN_H

#include "grader/run/case_run.h"

#define NO_CASE SIZE_MAX

typedef struct {
    const char *file;
    CompilerChoice compiler; // COMPILER_DEFAULT is clang here
    const char *seed;        // NULL for the lab's
    bool is_others;          // someone else's: nothing of a hidden case is shown
    const char *reel_path;   // where to keep the reel of the first failure, or NULL
    const char *reel_name;   // what the feedback calls that file
    const Problem *problems; // already made from the seed, for many files; or NULL
} GradeRequest;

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

// Close it whatever the result.
bool exam_open(Exam *exam, const Lab *lab, const GradeRequest *request, bool prints, Error *error);
bool exam_run_case(Exam *exam, size_t index, Error *error);
// Runs them all, and sets `void_loss`.
bool exam_run(Exam *exam, Error *error);
void exam_close(Exam *exam);
bool exam_hides(const Exam *exam, size_t index);
// "odd (n = 777)"
Phrase exam_case_words(const Exam *exam, size_t index);

#endif
