// Reads source files into a reel while it is recorded.
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"
#include "tracer/reel/reel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// One spelling for each file, so that "./a.cu" and "/here/a.cu" are the same source.
static char *normalize_path(const char *path) {
    char *real = realpath(path, NULL);
    char *cwd = getcwd(NULL, 0);
    const char *normal = real ? real : path;
    if (cwd && text_starts_with(normal, cwd) && normal[strlen(cwd)] == '/')
        normal += strlen(cwd) + 1;
    while (text_starts_with(normal, "./"))
        normal += 2;
    char *result = alloc_string(normal);
    free(real);
    free(cwd);
    return result;
}

// A program can name any path in a #line, so only regular files are opened.
static char *read_source(const char *path) {
    struct stat status;
    Text bytes = {0};
    Error ignored;
    bool readable = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                    file_read(path, LIMIT_SOURCE_BYTES, &bytes, &ignored);
    char *text = encoding_to_utf8(text_string(&bytes), readable ? bytes.length : 0);
    text_free(&bytes);
    return text;
}

static uint32_t find_source(const Reel *reel, const char *path) {
    for (uint32_t i = 0; i < reel->sources.count; i++)
        if (strcmp(reel->sources.items[i].path, path) == 0)
            return i;
    return REEL_NONE;
}

uint32_t reel_source(Reel *reel, const char *path) {
    uint32_t index = find_source(reel, path);
    if (index != REEL_NONE)
        return index;
    char *normal = normalize_path(path);
    index = find_source(reel, normal);
    if (index != REEL_NONE) {
        free(normal);
        return index;
    }
    bool is_outside = reel->reads_only_local_sources && (normal[0] == '/' || strstr(normal, "../"));
    *LIST_ADD(reel->sources) =
        (ReelSource){normal, is_outside ? alloc_string("") : read_source(path)};
    return (uint32_t)reel->sources.count - 1;
}
