// Which of the files that a student handed in is the one to grade.
#ifndef WARPREEL_GRADER_SUBMISSION_SOURCE_CHOICE_H
#define WARPREEL_GRADER_SUBMISSION_SOURCE_CHOICE_H

#include "grader/lab/lab.h"

typedef struct {
    char *file;   // within the folder; NULL if there is none, or no telling which
    char *remark; // why that is, or what a person should know of the choice; else NULL
    Words rivals; // the files between which there is no telling
} Choice;

// `preferred` is names that settle a tie, with or without folders in front.
Choice choose_source(const Lab *lab, const char *folder, const Words *preferred);
void choice_free(Choice *choice);

#endif
