// Tells the user's source files from those of libraries, whose lines should not take the blame.
#ifndef WARPREEL_BASE_PATHS_H
#define WARPREEL_BASE_PATHS_H

#include <stdbool.h>

// Whether the path is of a header of the system, of the CUDA Toolkit or of warpreel.
bool path_is_library(const char *path);
// Whether a library's header holds ready-made scans, reductions or sorts for use in a kernel.
bool path_holds_algorithms(const char *path);

#endif
