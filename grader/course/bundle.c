// Gradescope's autograder: its two scripts, the tool, and the whole of one lab.
#include "grader/course/course.h"

#include "grader/lab/rubric.h"
#include "tracer/base/file.h"

#include <stdlib.h>
#include <string.h>

static bool add_rubric(const Lab *lab, const char *seed, const char *prefix, Package *package,
                       Error *error) {
    char *path = text_format("%s/" LAB_RUBRIC, lab->folder);
    json_t *rubric = rubric_load(path, error);
    bool is_added =
        rubric && (json_object_set_new(rubric, "private_seed", json_string(seed)) == 0 ||
                   error_set(error, "the seed must be UTF-8 text"));
    if (is_added) {
        char *name = text_format("%s" LAB_RUBRIC, prefix);
        char *text = alloc_or_exit(json_dumps(rubric, JSON_INDENT(2)));
        package_add_text(package, name, text);
        free(text);
        free(name);
    }
    json_decref(rubric);
    free(path);
    return is_added;
}

// Submissions may include <cuda/atomic>, and the server's system may have no package of it.
static bool add_libcu(Package *package, Error *error) {
    static const char PREFIX[] = "libcu++/", NOTICE[] = "/usr/share/doc/libcu++-dev";
    return !folder_has(NOTICE, "copyright") ||
           (package_add(package, PREFIX, NOTICE, "copyright", error) &&
            package_add(package, PREFIX, "/usr/include", "cuda", error) &&
            package_add(package, PREFIX, "/usr/include", "nv", error));
}

bool bundle_pack(const Lab *lab, const char *seed, Package *package, Error *error) {
    const char *name = file_base_name(lab->folder);
    if (name[strspn(name, NAME_LETTERS "-.")])
        return error_set(error,
                         "the lab's folder is named in scripts, so rename '%s' using only letters, "
                         "digits, - and _",
                         name);
    char *prefix = text_format("labs/%s/", name);
    StringList files = folder_list(lab->folder);
    bool is_packed =
        package_add_template(package, "setup.sh", "gradescope/setup.sh", name, error) &&
        package_add_template(package, "run_autograder", "gradescope/run_autograder", name, error) &&
        add_rubric(lab, seed, prefix, package, error) &&
        package_add_tool(package, "warpreel/", false, error) && add_libcu(package, error) &&
        (!lab->primitives ||
         package_add_resource(package, "warpreel/", "kernels/primitives", error));
    for (size_t i = 0; is_packed && i < files.count; i++)
        is_packed = !lab_needs_file(files.items[i]) || strcmp(files.items[i], LAB_RUBRIC) == 0 ||
                    package_add(package, prefix, lab->folder, files.items[i], error);
    for (size_t i = 0; is_packed && i < lab->data_files.count; i++)
        is_packed = package_add(package, prefix, lab->folder, lab->data_files.items[i], error);
    strings_free(&files);
    free(prefix);
    return is_packed;
}
