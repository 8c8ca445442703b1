// Chooses the gallery's files for a kit. A program is withheld if a rubric names it, or a header
// that it includes. A header is added only if a lab or an added program needs it.
#include "grader/course/course.h"

#include "grader/lab/gallery.h"
#include "grader/submission/staging.h"
#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/phrase.h"
#include "tracer/platform/resources.h"

#include <stdlib.h>
#include <string.h>

static const char PRIMITIVES[] = "primitives/primitives.h";

typedef struct {
    const Labs *labs;
    char *root;
    StringList files;    // all of the gallery's
    StringList provided; // the headers that the labs give out
} KitGallery;

// Adds the file, and all that it includes from the gallery.
static void add_with_includes(const KitGallery *gallery, const char *name, StringList *reached) {
    if (strings_contain(reached, name))
        return;
    strings_add(reached, name);
    Text source = {0};
    Error ignored; // reported later, when the file is packed
    folder_read(gallery->root, name, LIMIT_SOURCE_BYTES, &source, &ignored);
    for (const char *line = text_string(&source); line; line = strchr(line, '\n'), line += !!line) {
        char *included = staging_find_included(gallery->root, name, line);
        if (included)
            add_with_includes(gallery, included, reached);
        free(included);
    }
    text_free(&source);
}

static bool is_solution_to(const Lab *lab, const char *file) {
    for (size_t i = 0; i < lab->gallery.count; i++)
        if (gallery_is_named_by(lab->gallery.items[i], file))
            return true;
    return false;
}

// A misspelt name would leave a solution in the kit.
static bool check_names(const KitGallery *gallery, const Lab *lab, Error *error) {
    for (size_t i = 0; i < lab->gallery.count; i++) {
        bool is_there = false;
        for (size_t j = 0; j < gallery->files.count; j++)
            is_there |= gallery_is_named_by(lab->gallery.items[i], gallery->files.items[j]);
        if (!is_there)
            return error_set(error,
                             "%s/" LAB_RUBRIC ": \"gallery\" has \"%s\", which is neither the name "
                             "of a demo nor a file in kernels/",
                             lab->folder, lab->gallery.items[i]);
    }
    return true;
}

static const Lab *first_lab_solved(const KitGallery *gallery, const StringList *files) {
    for (size_t i = 0; i < gallery->labs->count; i++)
        for (size_t j = 0; j < files->count; j++)
            if (!strings_contain(&gallery->provided, files->items[j]) &&
                is_solution_to(&gallery->labs->items[i], files->items[j]))
                return &gallery->labs->items[i];
    return NULL;
}

static void choose_programs(const KitGallery *gallery, StringList *kept, KitNotes *notes) {
    Text *lines = alloc_zeroed(gallery->labs->count + 1, sizeof *lines);
    for (size_t i = 0; i < gallery->files.count; i++) {
        const char *file = gallery->files.items[i];
        if (!gallery_is_program(file))
            continue;
        StringList needed = {0};
        add_with_includes(gallery, file, &needed);
        const Lab *lab = first_lab_solved(gallery, &needed);
        if (lab)
            text_print(&lines[lab - gallery->labs->items], " %s", gallery_demo_name(file).text);
        else
            add_with_includes(gallery, file, kept);
        strings_free(&needed);
    }
    for (size_t i = 0; i < gallery->labs->count; i++) {
        if (lines[i].length)
            strings_print(&notes->withheld, "%s: demos:%s", gallery->labs->items[i].name,
                          lines[i].bytes);
        text_free(&lines[i]);
    }
    free(lines);
}

static void warn_of_primitives(const KitGallery *gallery, KitNotes *notes) {
    Text answered = {0};
    for (size_t i = 0; i < gallery->labs->count; i++) {
        bool is_answered = false;
        for (size_t j = 0; j < gallery->provided.count; j++)
            is_answered |= is_solution_to(&gallery->labs->items[i], gallery->provided.items[j]);
        if (is_answered)
            text_print(&answered, "%s%s", answered.length ? ", " : "",
                       gallery->labs->items[i].name);
    }
    if (answered.length)
        strings_print(&notes->warnings,
                      "Some of these labs need kernels/primitives, which has much of the answer to "
                      "%s. To withhold that answer, hand out the labs that need it in a later kit.",
                      answered.bytes);
    text_free(&answered);
}

static bool pack(KitGallery *gallery, Package *package, KitNotes *notes, Error *error) {
    StringList kept = {0};
    strings_add(&kept, "README.md");
    for (size_t i = 0; i < gallery->labs->count; i++) {
        if (gallery->labs->items[i].provides_primitives) {
            add_with_includes(gallery, PRIMITIVES, &gallery->provided);
            add_with_includes(gallery, PRIMITIVES, &kept);
        }
    }
    choose_programs(gallery, &kept, notes);
    warn_of_primitives(gallery, notes);
    bool is_packed = true;
    for (size_t i = 0; is_packed && i < gallery->labs->count; i++)
        is_packed = check_names(gallery, &gallery->labs->items[i], error);
    for (size_t i = 0; is_packed && i < kept.count; i++)
        is_packed = package_add(package, "kernels/", gallery->root, kept.items[i], error);
    strings_free(&kept);
    return is_packed;
}

bool kit_pack_gallery(const Labs *labs, bool is_whole, Package *package, KitNotes *notes,
                      Error *error) {
    if (is_whole)
        return package_add_resource(package, "", "kernels", error);
    KitGallery gallery = {labs, .root = resources_data("kernels", error)};
    if (!gallery.root)
        return false;
    gallery.files = folder_files(gallery.root);
    bool is_packed = pack(&gallery, package, notes, error);
    strings_free(&gallery.files);
    strings_free(&gallery.provided);
    free(gallery.root);
    return is_packed;
}
