// Builds a student's file, in any encoding, into a program together with the lab's driver.
#ifndef WARPREEL_GRADER_SUBMISSION_SUBMISSION_H
#define WARPREEL_GRADER_SUBMISSION_SUBMISSION_H

#include "grader/lab/deduction.h"
#include "grader/lab/lab.h"
#include "grader/sandbox/sandbox.h"

typedef struct {
    const char *path; // a file, or a folder, archive or notebook to choose it from
    CompilerChoice compiler;
    bool is_untrusted;     // do not follow a symbolic link, which could point to a solution
    bool allows_printf;    // printf works in kernels, and changes their counts
    bool wants_twin;       // a reel may be kept: see CompiledProgram
    StringList submitters; // if any, a personal starter must be that of one of them
} SubmissionRequest;

typedef struct {
    char *file;          // its base name
    char *name;          // of its copy in the sandbox, as reels and feedback have it
    char *owner;         // in a personal lab, whose starter it is; or NULL
    Deduction deduction; // DEDUCTION_NONE if it is built;
    Text why;            // otherwise this says why not
    bool mentions_printf;
    Phrase missing_numbers; // see owner_missing_numbers
    Phrase nickname;        // for a leaderboard; may be empty
    CompiledProgram program;
} Submission;

// Returns false only if warpreel itself failed. Call submission_free even then.
bool submission_build(const Lab *lab, Sandbox *sandbox, SubmissionRequest request,
                      Submission *submission, Error *error);
void submission_free(Submission *submission);

#endif
