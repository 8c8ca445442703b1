// The folders that this system has for temporary files.
#ifndef WARPREEL_PLATFORM_TEMPORARY_H
#define WARPREEL_PLATFORM_TEMPORARY_H

#include "tracer/base/string_list.h"

// Returns the real paths of those that we can write in and run programs from, the best first.
StringList temporary_folders(void);

#endif
