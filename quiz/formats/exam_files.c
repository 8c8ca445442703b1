#include "quiz/formats/exam_files.h"

#include "quiz/formats/formats.h"
#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "viz/web/page.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Files are numbered: version A's key, its paper, version B's key and so on. So a failure to write
// leaves no paper without its key.
enum { MOST_FILES = 2 * LIMIT_QUIZ_VERSIONS };

static char *exam_path(const char *output, uint32_t file) {
    int stem = (int)(strlen(output) - (page_is_path(output) ? strlen(".html") : 0));
    return text_format("%.*s-%c%s.html", stem, output, quiz_version_letter(file / 2),
                       file % 2 ? "" : "-key");
}

static bool holds_page(const char *path, const Text *page) {
    Text old = {0};
    Error ignored;
    bool is_same = page->length > 0 && file_read(path, page->length, &old, &ignored) &&
                   old.length == page->length && memcmp(old.bytes, page->bytes, old.length) == 0;
    text_free(&old);
    return is_same;
}

// A page is empty if this exam has no such file.
static bool check_files(const char *output, const Text pages[MOST_FILES], Error *error) {
    bool is_safe = true;
    for (uint32_t file = 0; is_safe && file < MOST_FILES; file++) {
        char *path = exam_path(output, file);
        struct stat status;
        if (lstat(path, &status) == 0 && !holds_page(path, &pages[file]))
            is_safe = error_set(error,
                                "%s is from another exam, so nothing was written. Choose another "
                                "name with -o, or move that exam's papers and keys away. To make "
                                "it again, give the same options, and the --seed on its key.",
                                path);
        free(path);
    }
    return is_safe;
}

bool exam_files_check_unused(const char *output, Error *error) {
    const Text none[MOST_FILES] = {0};
    return check_files(output, none, error);
}

bool exam_files_write(const Quiz *quiz, const char *output, Error *error) {
    Text pages[MOST_FILES] = {0};
    uint32_t count = 2 * quiz->version_count;
    for (uint32_t file = 0; file < count; file++)
        (file % 2 ? quiz_format_paper : quiz_format_key)(quiz, file / 2, &pages[file]);
    bool is_written = check_files(output, pages, error);
    for (uint32_t file = 0; file < count; file++) {
        char *path = exam_path(output, file);
        is_written = is_written && file_write(path, pages[file].bytes, pages[file].length, error);
        if (is_written && quiz->shows_progress)
            fprintf(stderr, "warpreel: wrote %s\n", path);
        free(path);
        text_free(&pages[file]);
    }
    return is_written;
}
