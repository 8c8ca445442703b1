// Whole files, in and out.
#ifndef WARPREEL_BASE_FILE_H
#define WARPREEL_BASE_FILE_H

#include "tracer/base/error.h"
#include "tracer/base/text.h"

// Appends the file's bytes to `text`, refusing a file of more than `limit` bytes.
bool file_read(const char *path, size_t limit, Text *text, Error *error);
// Writes under a temporary name, then renames, so that a failure leaves the old file whole.
// A path that is no regular file, such as /dev/stdout, is written in place.
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
// The part of a path after its last slash.
const char *file_base_name(const char *path);

#endif
