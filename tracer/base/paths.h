// Tells the user's source files from those of libraries, whose lines should not take the blame.
#ifndef WARPREEL_BASE_PATHS_H
#define WARPREEL_BASE_PATHS_H

#include <stdbool.h>

// Whether the path is of a header of the system, of the CUDA Toolkit or of warpreel.
bool path_is_library(const char *path);

#endif
