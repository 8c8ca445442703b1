// Reads a lab's rubric.json. An error message names the line or the key that is wrong.
#ifndef WARPREEL_GRADER_LAB_RUBRIC_H
#define WARPREEL_GRADER_LAB_RUBRIC_H

#include "grader/lab/lab.h"

#include <jansson.h>

enum { RUBRIC_FORMAT = 2 };

extern const char *const CRITERION_KIND_NAMES[CRITERION_KIND_COUNT];

// The file as JSON, in whatever encoding an editor saved it. The caller drops the reference.
json_t *rubric_load(const char *path, Error *error);
// Fills in a lab that has its folder, except its name and digest. Call lab_free even if this fails.
bool rubric_read(const char *path, Lab *lab, Error *error);

#endif
