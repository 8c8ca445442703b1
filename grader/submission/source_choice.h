// Which of the files that a student handed in is the one to grade.
#ifndef WARPREEL_GRADER_SUBMISSION_SOURCE_CHOICE_H
#define WARPREEL_GRADER_SUBMISSION_SOURCE_CHOICE_H

#include "grader/lab/lab.h"

typedef struct {
    char *file; // within the folder; NULL if there is none, or no telling which
    char *note; // why that is, or what a person should know of the choice; else NULL
    Words tied; // the files between which there is no telling
} SourceChoice;

// `preferred` is names that settle a tie, with or without folders in front.
SourceChoice source_choice_make(const Lab *lab, const char *folder, const Words *preferred);
void source_choice_free(SourceChoice *choice);

#endif
