// The students' copy: the tool, the manual, and what they may see of each lab.
#include "grader/course/course.h"

#include "grader/lab/faults.h"
#include "tracer/base/bounds.h"
#include "tracer/base/file.h"

#include <stdlib.h>
#include <string.h>

// Any other file in a lab's folder could be a draft of the solution.
static bool is_for_students(const Lab *lab, const char *name) {
    if (strings_contain(&lab->data_files, name))
        return lab_publishes_file(lab, name);
    return kit_picture_type(name) || lab_needs_file(name) || strcmp(name, "README.md") == 0;
}

static bool check_starter(const Lab *lab, Error *error) {
    char *path = lab_solution_path(lab);
    Text starter = {0}, solution = {0};
    Error ignored;
    bool is_valid = folder_read(lab->folder, LAB_STARTER, LIMIT_SOURCE_BYTES, &starter, error);
    if (is_valid && file_read(path, LIMIT_SOURCE_BYTES, &solution, &ignored) &&
        strcmp(text_string(&starter), text_string(&solution)) == 0)
        is_valid = error_set(error, "%s/" LAB_STARTER " is a copy of the solution", lab->folder);
    text_free(&starter);
    text_free(&solution);
    free(path);
    return is_valid;
}

static bool check_personal_starters(const Lab *lab, Error *error) {
    if (!lab_is_personal(lab))
        return true;
    FaultyProgram program;
    bool is_loaded = faults_load(lab, &program, error);
    faults_free(&program);
    return is_loaded;
}

static bool add_lab(const Lab *lab, Package *package, KitNotes *notes, Error *error) {
    char *rubric = check_starter(lab, error) && check_personal_starters(lab, error)
                       ? kit_public_rubric(lab, notes, error)
                       : NULL;
    char *prefix = text_format("labs/%s/", file_base_name(lab->folder));
    StringList files = folder_files(lab->folder);
    bool is_added = rubric != NULL;
    for (size_t i = 0; is_added && i < files.count; i++) {
        const char *name = files.items[i];
        char *path = text_format("%s%s", prefix, name);
        if (strcmp(name, LAB_RUBRIC) == 0)
            package_add_text(package, path, rubric);
        else if (is_for_students(lab, name))
            is_added = package_add(package, prefix, lab->folder, name, error);
        else
            strings_print(&notes->withheld, "%s: the file %s", lab->name, name);
        free(path);
    }
    strings_free(&files);
    free(prefix);
    free(rubric);
    return is_added;
}

static bool add_front_page(const Labs *labs, KitOptions options, Package *package, Error *error) {
    Text list = {0};
    for (size_t i = 0; i < labs->count; i++) {
        const Lab *lab = &labs->items[i];
        text_print(&list, "%s- [%s](labs/%s/README.md): %s", i ? "\n" : "", lab->name,
                   file_base_name(lab->folder), lab->title);
    }
    if (options.has_notebooks)
        text_print(&list,
                   "\n\nEach lab is also a [notebook](docs/notebooks.md) in this folder, for "
                   "Jupyter on Linux or for\n"
                   "Colab. It needs only your course's `.whl` file, and you hand in the notebook.");
    bool is_added =
        package_add_template(package, "README.md", "kit/README.md", text_string(&list), error) &&
        package_add_template(package, ".gitignore", "kit/gitignore", "", error);
    text_free(&list);
    return is_added;
}

bool kit_pack(const Labs *labs, KitOptions options, Package *package, KitNotes *notes,
              Error *error) {
    strings_add(&notes->withheld, "the solutions, the tests and the lectures");
    if (options.has_notebooks)
        strings_add(&notes->warnings, "The notebooks need the pip package, which is not in the "
                                      "kit. `make wheel` makes it; hand it out too.");
    for (size_t i = 0; i < labs->count; i++)
        if (!add_lab(&labs->items[i], package, notes, error) ||
            (options.has_notebooks && !kit_pack_notebook(&labs->items[i], package, error)))
            return false;
    return add_front_page(labs, options, package, error) &&
           package_add_tool(package, "", true, error) &&
           package_add_resource(package, "", "docs", error) &&
           package_add_resource(package, "", ".devcontainer", error) &&
           package_add_resource(package, "", ".vscode/tasks.json", error) &&
           kit_pack_gallery(labs, options.has_whole_gallery, package, notes, error);
}
