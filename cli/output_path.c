#include "cli/output_path.h"

#include "tracer/base/alloc.h"
#include "tracer/base/text.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool looks_like_source(const char *path) {
    static const char *const ENDINGS[] = {".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (text_ends_with(path, ENDINGS[i]))
            return true;
    return false;
}

bool check_output_path(const char *path, Error *error) {
    if (!path)
        return true;
    if (looks_like_source(path))
        return error_set(error, "will not write over %s, which is named like a source file", path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if ((exists && S_ISDIR(status.st_mode)) || text_ends_with(path, "/"))
        return error_set(error, "cannot write %s: it is a folder. Name a file", path);
    char *copy = alloc_string(path);
    bool is_special = exists && !S_ISREG(status.st_mode);
    int cause = access(is_special ? path : dirname(copy), W_OK) == 0 ? 0 : errno;
    free(copy);
    return cause == 0 || error_set(error, "cannot write %s: %s", path, strerror(cause));
}
