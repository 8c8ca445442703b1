// A program is withheld if a rubric names it or a header that it reaches. A header goes only where
// a program that is kept, or a lab, needs it.
#include "grader/course/course.h"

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
    Words files; // all of the gallery's
    Words given; // the headers that the labs give out
} Shelf;

// Adds the file, and all that it includes from the gallery.
static void reach(const Shelf *shelf, const char *name, Words *reached) {
    if (words_have(reached, name))
        return;
    words_add(reached, name);
    Text source = {0};
    Error ignored; // packing the file will say so
    folder_read(shelf->root, name, LIMIT_SOURCE_BYTES, &source, &ignored);
    for (const char *line = text_string(&source); line; line = strchr(line, '\n'), line += !!line) {
        char *included = staging_find_included(shelf->root, name, line);
        if (included)
            reach(shelf, included, reached);
        free(included);
    }
    text_free(&source);
}

static bool is_program(const char *file) {
    return text_ends_with(file, ".cu") && strchr(file, '/') == strrchr(file, '/');
}

static Phrase demo_words(const char *file) {
    const char *base = file_base_name(file);
    Phrase name = phrase("%.*s", (int)(strlen(base) - strlen(".cu")), base);
    for (char *at = name.text; (at = strchr(at, '_'));)
        *at = '-';
    return name;
}

static bool is_named_by(const char *entry, const char *file) {
    return strcmp(entry, file) == 0 ||
           (is_program(file) && strcmp(entry, demo_words(file).text) == 0);
}

static bool answers(const Lab *lab, const char *file) {
    for (size_t i = 0; i < lab->gallery.count; i++)
        if (is_named_by(lab->gallery.items[i], file))
            return true;
    return false;
}

// A misspelt name would let an answer through.
static bool check_names(const Shelf *shelf, const Lab *lab, Error *error) {
    for (size_t i = 0; i < lab->gallery.count; i++) {
        bool is_there = false;
        for (size_t j = 0; j < shelf->files.count; j++)
            is_there |= is_named_by(lab->gallery.items[i], shelf->files.items[j]);
        if (!is_there)
            return error_set(error,
                             "%s/" LAB_RUBRIC ": \"gallery\" has \"%s\", which is no demo's name "
                             "and no file in kernels/",
                             lab->folder, lab->gallery.items[i]);
    }
    return true;
}

static const Lab *first_answered(const Shelf *shelf, const Words *files) {
    for (size_t i = 0; i < shelf->labs->count; i++)
        for (size_t j = 0; j < files->count; j++)
            if (!words_have(&shelf->given, files->items[j]) &&
                answers(&shelf->labs->items[i], files->items[j]))
                return &shelf->labs->items[i];
    return NULL;
}

static void choose_programs(const Shelf *shelf, Words *kept, KitNotes *notes) {
    Text *lines = alloc_zeroed(shelf->labs->count + 1, sizeof *lines);
    for (size_t i = 0; i < shelf->files.count; i++) {
        const char *file = shelf->files.items[i];
        if (!is_program(file))
            continue;
        Words needed = {0};
        reach(shelf, file, &needed);
        const Lab *lab = first_answered(shelf, &needed);
        if (lab)
            text_print(&lines[lab - shelf->labs->items], " %s", demo_words(file).text);
        else
            reach(shelf, file, kept);
        words_free(&needed);
    }
    for (size_t i = 0; i < shelf->labs->count; i++) {
        if (lines[i].length)
            words_print(&notes->withheld, "%s: demos:%s", shelf->labs->items[i].name,
                        lines[i].bytes);
        text_free(&lines[i]);
    }
    free(lines);
}

static void warn_of_primitives(const Shelf *shelf, KitNotes *notes) {
    Text answered = {0};
    for (size_t i = 0; i < shelf->labs->count; i++) {
        bool is_answered = false;
        for (size_t j = 0; j < shelf->given.count; j++)
            is_answered |= answers(&shelf->labs->items[i], shelf->given.items[j]);
        if (is_answered)
            text_print(&answered, "%s%s", answered.length ? ", " : "", shelf->labs->items[i].name);
    }
    if (answered.length)
        words_print(
            &notes->warnings,
            "Some of these labs need kernels/primitives, which has much of the answer to %s. To "
            "keep that back, hand out the labs that need it in a later kit.",
            answered.bytes);
    text_free(&answered);
}

static bool pack(Shelf *shelf, Parcel *parcel, KitNotes *notes, Error *error) {
    Words kept = {0};
    words_add(&kept, "README.md");
    for (size_t i = 0; i < shelf->labs->count; i++) {
        if (shelf->labs->items[i].gives_primitives) {
            reach(shelf, PRIMITIVES, &shelf->given);
            reach(shelf, PRIMITIVES, &kept);
        }
    }
    choose_programs(shelf, &kept, notes);
    warn_of_primitives(shelf, notes);
    bool is_packed = true;
    for (size_t i = 0; is_packed && i < shelf->labs->count; i++)
        is_packed = check_names(shelf, &shelf->labs->items[i], error);
    for (size_t i = 0; is_packed && i < kept.count; i++)
        is_packed = parcel_add(parcel, "kernels/", shelf->root, kept.items[i], error);
    words_free(&kept);
    return is_packed;
}

bool kit_pack_gallery(const Labs *labs, bool is_whole, Parcel *parcel, KitNotes *notes,
                      Error *error) {
    if (is_whole)
        return parcel_add_own(parcel, "", "kernels", error);
    Shelf shelf = {labs, .root = resources_data("kernels", error)};
    if (!shelf.root)
        return false;
    shelf.files = folder_files(shelf.root);
    bool is_packed = pack(&shelf, parcel, notes, error);
    words_free(&shelf.files);
    words_free(&shelf.given);
    free(shelf.root);
    return is_packed;
}
