// From a student's file, however it was saved, to a program with the lab's driver in it.
#ifndef WARPREEL_GRADER_SUBMISSION_SUBMISSION_H
#define WARPREEL_GRADER_SUBMISSION_SUBMISSION_H

#include "grader/lab/deduction.h"
#include "grader/lab/lab.h"
#include "grader/sandbox/sandbox.h"

typedef struct {
    const char *path; // a file, or a folder or an archive to choose it from
    CompilerChoice compiler;
    bool is_untrusted;  // so that a link is not followed to a file of ours
    bool allows_printf; // printf works in kernels, and changes their counts
} SubmissionRequest;

typedef struct {
    char *file;          // its own name, without folders
    char *name;          // of its copy in the sandbox, as reels and feedback have it
    Deduction deduction; // DEDUCTION_NONE if it is built;
    Text why;            // otherwise this says why not
    bool mentions_printf;
    CompiledProgram program;
} Submission;

// False only if the fault is not the submission's. Free it whatever the result.
bool submission_build(const Lab *lab, Sandbox *sandbox, SubmissionRequest request,
                      Submission *submission, Error *error);
void submission_free(Submission *submission);

#endif
