// Copies what one student handed in to a folder of ours, as ordinary files, with archives unpacked.
#ifndef WARPREEL_GRADER_SUBMISSION_INTAKE_H
#define WARPREEL_GRADER_SUBMISSION_INTAKE_H

#include "grader/submission/unpack.h"
#include "tracer/base/folder.h"

typedef struct {
    char *folder;
    UnpackQuota quota;
    Words skipped; // a sentence on each thing that was left out
} Intake;

Intake intake_begin(const char *folder);
// Takes a file, folder or archive under this name. An empty name takes a folder's contents.
void intake_add(Intake *intake, const char *path, const char *name);
void intake_skip(Intake *intake, const char *name, const char *reason);
void intake_free(Intake *intake);

#endif
