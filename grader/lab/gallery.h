// How a rubric names the gallery's files. `file` is a path within the gallery.
#ifndef WARPREEL_GRADER_LAB_GALLERY_H
#define WARPREEL_GRADER_LAB_GALLERY_H

#include "tracer/base/phrase.h"

#include <stdbool.h>

bool gallery_is_program(const char *file);
Phrase gallery_demo_name(const char *file);
// An entry names any file by its path, and a program also by its demo's name.
bool gallery_is_named_by(const char *entry, const char *file);

#endif
