// Gradescope's autograder: its two scripts, the tool's source, and the whole of one lab.
#include "grader/course/course.h"

#include "tracer/base/file.h"

#include <stdlib.h>
#include <string.h>

bool bundle_pack(const Lab *lab, Package *package, Error *error) {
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
        package_add_tool(package, "warpreel/", error) &&
        (!lab->primitives ||
         package_add_resource(package, "warpreel/", "kernels/primitives", error));
    for (size_t i = 0; is_packed && i < files.count; i++)
        is_packed = !lab_needs_file(files.items[i]) ||
                    package_add(package, prefix, lab->folder, files.items[i], error);
    strings_free(&files);
    free(prefix);
    return is_packed;
}
