// The class's folder, and its list of students.
#include "grader/class/class.h"

#include "tracer/base/utf8.h"
#include "tracer/host/compile/toolchain.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DIGITS = 15 };

static const char MANIFEST[] = "class.json";

const char *json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_t *class_load(const Class *class, const char *name) {
    char *path = text_format("%s/%s", class->folder, name);
    json_t *value = json_load_file(path, 0, NULL);
    free(path);
    return value;
}

bool class_save(const Class *class, const char *name, json_t *value, Error *error) {
    char *text = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    bool is_saved = text ? folder_write(class->folder, name, text, strlen(text), error)
                         : error_set(error, "cannot write %s: a name in it is not UTF-8", name);
    free(text);
    json_decref(value);
    return is_saved;
}

// A run replaces whole subfolders, so refuse a folder that warpreel did not create.
static bool claim_folder(const Class *class, const char *folder, Error *error) {
    json_t *manifest = class_load(class, MANIFEST);
    const char *lab = json_string_value(json_object_get(manifest, "lab"));
    StringList present = folder_list(folder);
    bool is_ours = false;
    if (!lab && present.count > 0)
        error_set(error,
                  "%s is not empty, and `warpreel class` did not create it. Name a new folder",
                  folder);
    else if (json_integer_value(json_object_get(manifest, "format")) > CLASS_FORMAT)
        error_set(error, "%s was written by a later release of warpreel", folder);
    else if (lab && strcmp(lab, class->lab->name) != 0)
        error_set(error, "%s has the results of the lab %s. Name another folder", folder, lab);
    else
        is_ours =
            lab || class_save(class, MANIFEST,
                              json_pack("{si ss}", "format", CLASS_FORMAT, "lab", class->lab->name),
                              error);
    strings_free(&present);
    json_decref(manifest);
    return is_ours;
}

// On a file system that has no locks, continue without one.
static bool lock(Class *class, const char *folder, Error *error) {
    char *path = text_format("%s/.lock", class->folder);
    class->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    free(path);
    if (class->lock < 0)
        return error_set(error, "cannot write in %s: %s", folder, strerror(errno));
    struct flock whole = {.l_type = F_WRLCK};
    return fcntl(class->lock, F_SETLK, &whole) == 0 || (errno != EACCES && errno != EAGAIN) ||
           error_set(error, "another `warpreel class` is already running in %s", folder);
}

// `submissions` is NULL in a Slurm task, which only grades what the main run has imported.
bool class_open(Class *class, const char *folder, const char *submissions, Error *error) {
    class->lock = -1;
    class->compiler = class->compiler ? class->compiler : COMPILER_CLANG;
    if (submissions && access(submissions, R_OK) != 0)
        return error_set(error, "cannot read %s: %s", submissions, strerror(errno));
    bool is_new = !path_is_folder(folder);
    if (!toolchain_describe(class->compiler, &class->compiler_name, NULL, error) ||
        !folder_make(folder, error))
        return false;
    class->folder = alloc_or_exit(realpath(folder, NULL));
    if (!submissions)
        return true;
    if (path_is_within(folder, submissions) || path_is_within(submissions, folder)) {
        if (is_new)
            rmdir(folder);
        return error_set(error,
                         "one of %s and %s is inside the other. Keep the results in a separate "
                         "folder from the submissions",
                         folder, submissions);
    }
    if (is_new)
        chmod(folder, S_IRWXU);
    return claim_folder(class, folder, error) && lock(class, folder, error) &&
           class_choose_seed(class, error);
}

char *class_path(const Class *class, const char *subfolder, const Student *student) {
    return text_format("%s/%s/%s", class->folder, subfolder, student->key);
}

Student *class_find(const Class *class, const char *who, Error *error) {
    Student *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < class->students.count; i++) {
        Student *student = &class->students.items[i];
        if (strcmp(student->key, who) == 0)
            return student;
        if (strcmp(student->submitter.id, who) == 0 || strcmp(student->submitter.name, who) == 0) {
            found = student;
            count++;
        }
    }
    if (count != 1)
        error_set(error, "%s is called '%s'. Give a name or an id as grades.csv has it",
                  count ? "more than one student" : "no student", who);
    return count == 1 ? found : NULL;
}

bool student_is_counted(const Student *student) {
    return student->marks && !student->is_foreign;
}

Phrase class_uncounted_text(const Class *class) {
    size_t count = 0;
    for (size_t i = 0; i < class->students.count; i++)
        count += class->students.items[i].is_foreign;
    if (count == 0)
        return phrase("%s", "");
    return phrase(" Left out: %s without the student's own name.",
                  format_plural(count, "submission").text);
}

void notes_add(ClassNotes *notes, const char *kind, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&text, format, arguments);
    va_end(arguments);
    *LIST_ADD(*notes) = (ClassNote){kind, utf8_repair(text_string(&text), text.length)};
    text_free(&text);
}

static void notes_free(ClassNotes *notes) {
    for (size_t i = 0; i < notes->count; i++)
        free(notes->items[i].text);
    free(notes->items);
}

void class_close(Class *class) {
    for (size_t i = 0; i < class->students.count; i++) {
        Student *student = &class->students.items[i];
        submitter_free(&student->submitter);
        notes_free(&student->notes);
        free(student->key);
        free(student->file);
        free(student->owner);
        free(student->marks);
    }
    free(class->students.items);
    notes_free(&class->notes);
    strings_free(&class->mark_changes);
    text_free(&class->compiler_name);
    free(class->stored_seed);
    free(class->folder);
    if (class->lock >= 0)
        close(class->lock);
}
