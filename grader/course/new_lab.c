// A new lab, from templates/lab.
#include "grader/course/course.h"

#include "tracer/base/bounds.h"
#include "tracer/base/phrase.h"

#include <stdlib.h>
#include <string.h>

static bool add(Package *package, char *path, const char *file, const char *name, Error *error) {
    bool is_added = package_add_template(package, path, phrase("lab/%s", file).text,
                                         lab_short_name(name), error);
    free(path);
    return is_added;
}

bool new_lab_pack(const char *name, Package *package, Error *error) {
    static const char *const FILES[] = {"README.md", LAB_STARTER, LAB_DRIVER, LAB_CASES,
                                        LAB_RUBRIC};
    if (!*name || name[strspn(name, NAME_LETTERS "-")] || strlen(name) > LIMIT_LAB_NAME_BYTES)
        return error_set(
            error, "a lab's name must have at most %d letters, digits, - and _. '%s' is not valid",
            LIMIT_LAB_NAME_BYTES, name);
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (!add(package, text_format("labs/%s/%s", name, FILES[i]), FILES[i], name, error))
            return false;
    return add(package, text_format("solutions/%s.cu", name), "solution.cu", name, error) &&
           add(package, text_format("solutions/%s.md", name), "answers.md", name, error);
}
