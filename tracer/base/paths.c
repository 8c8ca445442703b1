#include "tracer/base/paths.h"

#include "tracer/base/alloc.h"

#include <fnmatch.h>

// Toolkits are installed anywhere, so they are known by the folders inside them.
static const char *const LIBRARY_PATTERNS[] = {
    "/usr/include/*",
    "/usr/lib/*",
    "/usr/bin/../*",
    "/usr/local/cuda*",
    "*/bin/../include/*",
    "*/bin/..//include/*",
    "*/targets/*-linux/include/*",
    "*/include/c++/*",
    "*/include/cccl/*",
    "*/lib/clang/*/include/*",
    "*/lib/gcc/*/include/*",
    "*tracer/include/*",
    "*/warpreel/include/*",
    "<*>",
};

bool path_is_library(const char *path) {
    for (size_t i = 0; i < COUNT_OF(LIBRARY_PATTERNS); i++)
        if (fnmatch(LIBRARY_PATTERNS[i], path, 0) == 0)
            return true;
    return false;
}
