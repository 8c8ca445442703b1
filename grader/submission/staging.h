// Copies what a submission is compiled from into its sandbox, as plain UTF-8, and joins it up.
#ifndef WARPREEL_GRADER_SUBMISSION_STAGING_H
#define WARPREEL_GRADER_SUBMISSION_STAGING_H

#include "grader/lab/lab.h"

// The file to compile. It includes the student's, and then the driver.
#define STAGED_MAIN_FILE "warpreel-lab.cu"

// A name for the copy of this file that every compiler takes, and that is none of the lab's.
char *staging_name(const char *path);
// If the line is an #include "..." of a file within `source_folder`, a real path: that file's name
// there, which the caller frees. `includer` is the name of the line's own file.
char *staging_find_included(const char *source_folder, const char *includer, const char *line);
// Writes `text` as `name`, with the headers that it includes from beside `path`, and the lab's.
bool staging_write(const Lab *lab, const char *folder, const char *path, const char *name,
                   const char *text, Error *error);

#endif
