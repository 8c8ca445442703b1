#include "grader/lab/lab.h"

#include "grader/lab/rubric.h"
#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/map.h"
#include "tracer/platform/resources.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool lab_is_folder(const char *path) {
    return folder_has(path, LAB_RUBRIC);
}

const char *lab_short_name(const char *name) {
    size_t digits = strspn(name, "0123456789");
    return digits > 0 && name[digits] == '-' && name[digits + 1] ? name + digits + 1 : name;
}

static void add_labs(const char *parent, StringList *folders) {
    char *real = realpath(parent, NULL);
    StringList names = real ? folder_list(real) : (StringList){0};
    for (size_t i = 0; i < names.count; i++) {
        char *folder = text_format("%s/%s", real, names.items[i]);
        if (lab_is_folder(folder))
            *LIST_ADD(*folders) = folder;
        else
            free(folder);
    }
    strings_free(&names);
    free(real);
}

static StringList list_builtin(void) {
    Error ignored;
    StringList folders = {0};
    char *parent = resources_data("labs", &ignored);
    if (parent)
        add_labs(parent, &folders);
    free(parent);
    return folders;
}

StringList lab_list(void) {
    StringList folders = {0};
    add_labs("labs", &folders);
    return folders.count ? folders : list_builtin();
}

// Leaves `*found` alone if none of the folders has the name.
static bool find_among(const StringList *folders, const char *name, char **found, Error *error) {
    for (size_t i = 0; i < folders->count; i++) {
        const char *base = file_base_name(folders->items[i]);
        if (strcmp(base, name) != 0 && strcmp(lab_short_name(base), name) != 0)
            continue;
        if (*found)
            return error_set(error, "both %s and %s are called %s. Name the lab by its folder",
                             *found, folders->items[i], name);
        *found = alloc_string(folders->items[i]);
    }
    return true;
}

static bool report_unknown_lab(const char *name, const StringList *folders, Error *error) {
    if (path_is_folder(name))
        return error_set(error, "the folder %s is not a lab: it has no " LAB_RUBRIC, name);
    Text known = {0};
    for (size_t i = 0; i < folders->count; i++)
        text_print(&known, "%s%s", i ? ", " : ". The labs are ",
                   lab_short_name(file_base_name(folders->items[i])));
    error_set(error, "there is no lab called '%s'%s", name, text_string(&known));
    text_free(&known);
    return false;
}

static bool find_folder(const char *name, char **folder, Error *error) {
    if (lab_is_folder(name) && (*folder = realpath(name, NULL)))
        return true;
    StringList local = {0}, builtin = list_builtin();
    char *here = lab_is_folder(".") ? realpath(".", NULL) : NULL;
    if (here)
        *LIST_ADD(local) = here;
    add_labs("labs", &local);
    bool is_found = find_among(&local, name, folder, error) &&
                    (*folder || find_among(&builtin, name, folder, error)) &&
                    (*folder || report_unknown_lab(name, &builtin, error));
    strings_free(&local);
    strings_free(&builtin);
    return is_found;
}

bool lab_is_header(const char *name) {
    return text_ends_with(name, ".h") || text_ends_with(name, ".cuh") ||
           text_ends_with(name, ".hpp");
}

bool lab_needs_file(const char *name) {
    return lab_is_header(name) || strcmp(name, LAB_RUBRIC) == 0 || strcmp(name, LAB_DRIVER) == 0 ||
           strcmp(name, LAB_CASES) == 0 || strcmp(name, LAB_STARTER) == 0 ||
           strcmp(name, LAB_STARTERS) == 0;
}

bool digest_file(uint64_t *digest, const char *folder, const char *name, Error *error) {
    Text bytes = {0};
    bool is_read = folder_read(folder, name, LIMIT_UNPACKED_FILE_BYTES, &bytes, error);
    *digest = hash_bytes(*digest, name, strlen(name) + 1);
    *digest = hash_word(hash_bytes(*digest, text_string(&bytes), bytes.length), bytes.length);
    text_free(&bytes);
    return is_read;
}

static bool digest_headers(Lab *lab, const char *folder, Error *error) {
    StringList names = folder_list(folder);
    bool is_read = true;
    for (size_t i = 0; is_read && i < names.count; i++)
        is_read = !lab_is_header(names.items[i]) ||
                  digest_file(&lab->digest, folder, names.items[i], error);
    strings_free(&names);
    return is_read;
}

static bool digest_lab(Lab *lab, Error *error) {
    if (lab->provides_primitives &&
        !(lab->primitives = resources_data("kernels/primitives", error)))
        return false;
    for (size_t i = 0; i < lab->data_files.count; i++)
        if (!digest_file(&lab->digest, lab->folder, lab->data_files.items[i], error))
            return false;
    return digest_file(&lab->digest, lab->folder, LAB_RUBRIC, error) &&
           digest_file(&lab->digest, lab->folder, LAB_DRIVER, error) &&
           digest_file(&lab->digest, lab->folder, LAB_CASES, error) &&
           digest_headers(lab, lab->folder, error) &&
           (!lab->primitives || digest_headers(lab, lab->primitives, error));
}

bool lab_open(const char *name, Lab *lab, Error *error) {
    *lab = (Lab){0};
    bool is_open = find_folder(name, &lab->folder, error);
    if (is_open) {
        lab->name = alloc_string(lab_short_name(file_base_name(lab->folder)));
        char *rubric = text_format("%s/" LAB_RUBRIC, lab->folder);
        is_open = rubric_read(rubric, lab, error) && digest_lab(lab, error);
        free(rubric);
    }
    if (!is_open)
        lab_free(lab);
    return is_open;
}

static void criterion_free(Criterion *criterion) {
    free(criterion->name);
    free(criterion->advice);
    free(criterion->cases.items);
    free(criterion->count);
    free(criterion->per);
    free(criterion->unit);
}

static void ranges_free(NumberRanges *ranges) {
    for (size_t i = 0; i < ranges->count; i++)
        free(ranges->items[i].name);
    free(ranges->items);
}

void lab_free(Lab *lab) {
    for (size_t i = 0; i < lab->cases.count; i++) {
        free(lab->cases.items[i].name);
        numbers_free(&lab->cases.items[i].numbers);
        ranges_free(&lab->cases.items[i].ranges);
        for (size_t j = 0; j < lab->cases.items[i].files.count; j++) {
            free(lab->cases.items[i].files.items[j].name);
            free(lab->cases.items[i].files.items[j].path);
        }
        free(lab->cases.items[i].files.items);
    }
    for (size_t i = 0; i < lab->criteria.count; i++)
        criterion_free(&lab->criteria.items[i]);
    free(lab->cases.items);
    free(lab->criteria.items);
    free(lab->leaderboard.count);
    ranges_free(&lab->personal);
    strings_free(&lab->gallery);
    strings_free(&lab->data_files);
    free(lab->folder);
    free(lab->name);
    free(lab->title);
    free(lab->seed);
    free(lab->public_seed);
    free(lab->primitives);
    *lab = (Lab){0};
}

bool lab_measures_case(const Lab *lab, size_t index) {
    for (size_t i = 0; i < lab->criteria.count; i++)
        if (criterion_is_measured(&lab->criteria.items[i]) &&
            criterion_has_case(&lab->criteria.items[i], index))
            return true;
    return false;
}

double lab_points(const Lab *lab) {
    double points = 0;
    for (size_t i = 0; i < lab->criteria.count; i++)
        points += lab->criteria.items[i].is_bonus ? 0 : lab->criteria.items[i].points;
    return points;
}

double lab_manual_points(const Lab *lab) {
    double points = 0;
    for (size_t i = 0; i < lab->criteria.count; i++)
        if (lab->criteria.items[i].kind == CRITERION_MANUAL && !lab->criteria.items[i].is_bonus)
            points += lab->criteria.items[i].points;
    return points;
}

double lab_bonus_points(const Lab *lab) {
    double points = 0;
    for (size_t i = 0; i < lab->criteria.count; i++)
        points += lab->criteria.items[i].is_bonus ? lab->criteria.items[i].points : 0;
    return points;
}

bool lab_has_manual_criteria(const Lab *lab) {
    for (size_t i = 0; i < lab->criteria.count; i++)
        if (lab->criteria.items[i].kind == CRITERION_MANUAL)
            return true;
    return false;
}

bool lab_publishes_file(const Lab *lab, const char *path) {
    for (size_t i = 0; i < lab->cases.count; i++) {
        const LabCase *spec = &lab->cases.items[i];
        for (size_t j = 0; !spec->is_hidden && j < spec->files.count; j++)
            if (strcmp(spec->files.items[j].path, path) == 0)
                return true;
    }
    return false;
}

const LabCase *lab_find_case(const Lab *lab, const char *name) {
    for (size_t i = 0; i < lab->cases.count; i++)
        if (strcmp(lab->cases.items[i].name, name) == 0)
            return &lab->cases.items[i];
    return NULL;
}

char *lab_solution_path(const Lab *lab) {
    const char *base = file_base_name(lab->folder), *end = base - 1;
    while (end > lab->folder && *--end != '/')
        continue;
    return text_format("%.*s/solutions/%s.cu", (int)(end - lab->folder), lab->folder, base);
}

bool criterion_is_measured(const Criterion *criterion) {
    return criterion->kind == CRITERION_LEVEL || criterion->kind == CRITERION_GROWTH ||
           criterion->kind == CRITERION_TOTAL;
}

double criterion_scale(const Criterion *criterion) {
    return criterion->has_reference ? criterion->reference : 1;
}

bool criterion_lower_is_better(const Criterion *criterion) {
    assert(criterion_is_measured(criterion));
    return criterion->full < criterion->zero;
}

const char *criterion_bound_text(const Criterion *criterion) {
    return criterion_lower_is_better(criterion) ? "at most" : "at least";
}

bool criterion_has_case(const Criterion *criterion, size_t index) {
    for (size_t i = 0; i < criterion->cases.count; i++)
        if (criterion->cases.items[i] == index)
            return true;
    return false;
}

bool tolerance_is_exact(LabTolerance tolerance) {
    return tolerance.absolute == 0 && tolerance.relative == 0;
}

double tolerance_allowed(LabTolerance tolerance, double expected) {
    return tolerance.absolute + tolerance.relative * fabs(expected);
}

double number_value(const NamedNumber *number) {
    return number->is_real ? number->real : (double)number->value;
}

Phrase number_format(const NamedNumber *number) {
    return number->is_real ? phrase("%.15g", number->real) : phrase("%" PRId64, number->value);
}

void numbers_add(NamedNumbers *numbers, NamedNumber number) {
    number.name = alloc_string(number.name);
    *LIST_ADD(*numbers) = number;
}

const NamedNumber *numbers_find(const NamedNumbers *numbers, const char *name) {
    for (size_t i = 0; i < numbers->count; i++)
        if (strcmp(numbers->items[i].name, name) == 0)
            return &numbers->items[i];
    return NULL;
}

void numbers_free(NamedNumbers *numbers) {
    for (size_t i = 0; i < numbers->count; i++)
        free(numbers->items[i].name);
    free(numbers->items);
    *numbers = (NamedNumbers){0};
}
