// Copies what one student handed in to a folder of ours, as ordinary files, with archives unpacked.
#ifndef WARPREEL_GRADER_SUBMISSION_INTAKE_H
#define WARPREEL_GRADER_SUBMISSION_INTAKE_H

#include "grader/submission/unpack.h"
#include "tracer/base/folder.h"

typedef struct {
    char *folder;
    Allowance allowance;
    Words skipped; // a sentence on each thing that was left out
} Handing;

Handing handing_begin(const char *folder);
// Takes a file, folder or archive under this name. An empty name takes a folder's contents.
void handing_take(Handing *handing, const char *path, const char *name);
void handing_skip(Handing *handing, const char *name, const char *reason);
void handing_free(Handing *handing);

#endif
