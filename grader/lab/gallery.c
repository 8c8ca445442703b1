#include "grader/lab/gallery.h"

#include "tracer/base/file.h"
#include "tracer/base/text.h"

#include <string.h>

bool gallery_is_program(const char *file) {
    return text_ends_with(file, ".cu") && strchr(file, '/') == strrchr(file, '/');
}

Phrase gallery_demo_name(const char *file) {
    const char *base = file_base_name(file);
    Phrase name = phrase("%.*s", (int)(strlen(base) - strlen(".cu")), base);
    for (char *cursor = name.text; (cursor = strchr(cursor, '_'));)
        *cursor = '-';
    return name;
}

bool gallery_is_named_by(const char *entry, const char *file) {
    return strcmp(entry, file) == 0 ||
           (gallery_is_program(file) && strcmp(entry, gallery_demo_name(file).text) == 0);
}
