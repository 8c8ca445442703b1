// Reading a lab's rubric.json. A mistake is named with its place: a line, or a path of keys.
#ifndef WARPREEL_GRADER_LAB_RUBRIC_H
#define WARPREEL_GRADER_LAB_RUBRIC_H

#include "grader/lab/lab.h"

#include <jansson.h>

enum { RUBRIC_FORMAT = 1 };

extern const char *const CRITERION_KIND_NAMES[CRITERION_KIND_COUNT];

// The file as JSON, in whatever encoding an editor saved it. The caller drops the reference.
json_t *rubric_load(const char *path, Error *error);
// Fills in all of the lab but its folder, name and digest. Free the lab whatever the result.
bool rubric_read(const char *path, Lab *lab, Error *error);

#endif
