// Checks a file's path before the work, so that a long run is not wasted on one that is unusable.
#ifndef WARPREEL_CLI_OUTPUT_PATH_H
#define WARPREEL_CLI_OUTPUT_PATH_H

#include "tracer/base/error.h"

// NULL passes.
bool check_output_path(const char *path, Error *error);

#endif
