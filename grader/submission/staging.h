// Copies a submission's sources into its sandbox as UTF-8, and joins them to the lab's driver.
#ifndef WARPREEL_GRADER_SUBMISSION_STAGING_H
#define WARPREEL_GRADER_SUBMISSION_STAGING_H

#include "grader/lab/lab.h"

// The file to compile. It includes the student's, and then the driver.
#define STAGED_MAIN_FILE "warpreel-lab.cu"

// A name for the file's copy that every compiler accepts, and that no file of the lab has.
char *staging_name(const char *path);
// If the line is an #include "..." of a file inside `source_folder` (a real path), returns its path
// relative to that folder; otherwise NULL. The caller frees it. `includer` has the line.
char *staging_find_included(const char *source_folder, const char *includer, const char *line);
// Writes `text` as `name`, along with the student's headers that it includes and the lab's files.
bool staging_write(const Lab *lab, const char *folder, const char *path, const char *name,
                   const char *text, Error *error);

#endif
