#include "grader/class/term.h"

#include "grader/lab/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double HUNDRED = 100;

// The first release wrote no final marks, but its table has the same scores. Its ids are left out,
// because it does not say whether they are the same in every assignment.
static json_t *read_released_marks(const char *folder) {
    enum { NAME_COLUMN = 0, SCORE_COLUMN = 2, MAX_COLUMN = 3 };
    char *table = text_format("%s/" GRADES_FILE, folder),
         *path = text_format("%s/class.json", folder);
    json_t *marks = json_load_file(path, 0, NULL), *students = json_array();
    Csv csv;
    Error ignored; // the caller says that there are no marks
    bool is_read = csv_read(table, &csv, &ignored);
    for (size_t i = 1; is_read && i < csv.rows.count; i++) {
        const CsvRow *row = &csv.rows.items[i];
        double score = csv_number(csv_cell(row, SCORE_COLUMN));
        json_object_set_new(marks, "max_score", json_real(csv_number(csv_cell(row, MAX_COLUMN))));
        json_array_append_new(students, json_pack("{ss ss so?}", "name", csv_cell(row, NAME_COLUMN),
                                                  "standing", isnan(score) ? "open" : "marked",
                                                  "score", json_real(score)));
    }
    json_object_set_new(marks, "students", students);
    csv_free(&csv);
    free(path);
    free(table);
    return marks;
}

static bool load_lab(TermLab *lab, Error *error) {
    char *path = text_format("%s/" FINAL_MARKS_FILE, lab->folder);
    lab->marks =
        path_is_file(path) ? json_load_file(path, 0, NULL) : read_released_marks(lab->folder);
    free(path);
    json_int_t format = json_integer_value(json_object_get(lab->marks, "format"));
    if (format > FINAL_MARKS_FORMAT)
        return error_set(error, "%s was written by a later release of warpreel", lab->folder);
    return (format > 0 && json_number_value(json_object_get(lab->marks, "max_score")) > 0) ||
           error_set(error, "%s has no final marks. Run `warpreel class` with -o %s first",
                     lab->folder, lab->folder);
}

// Uses the surest thing that both have. A plain folder may be named after a login.
static bool is_same_student(const TermStudent *one, const TermStudent *other) {
    if (*one->id && *other->id)
        return strcmp(one->id, other->id) == 0;
    if (*one->login && *other->login && !strchr(one->login, '@') == !strchr(other->login, '@'))
        return strcasecmp(one->login, other->login) == 0;
    return names_agree(one->name, other->name) || strcasecmp(one->name, other->login) == 0 ||
           strcasecmp(one->login, other->name) == 0;
}

static bool add_entry(Term *term, size_t lab, const json_t *entry, Error *error) {
    TermStudent given = {json_text(entry, "name"), json_text(entry, "id"),
                         .login = json_text(entry, "login")};
    TermStudent *found = NULL;
    for (size_t i = 0; i < term->students.count; i++) {
        TermStudent *student = &term->students.items[i];
        if (!is_same_student(student, &given))
            continue;
        if (found || student->entries[lab])
            return error_set(
                error,
                "%s: more than one student is called %s. Run `warpreel class` for each "
                "lab with a --gradebook that has ids, logins or email addresses",
                term->labs.items[lab].folder, given.name);
        found = student;
    }
    if (!found) {
        found = LIST_ADD(term->students);
        *found = given;
        found->entries = alloc_zeroed(term->labs.count, sizeof *found->entries);
    }
    found->id = *found->id ? found->id : given.id;
    found->login = *found->login ? found->login : given.login;
    found->entries[lab] = entry;
    return true;
}

static int by_name(const void *one, const void *other) {
    const TermStudent *first = one, *second = other;
    int order = strcasecmp(first->name, second->name);
    order = order ? order : strcmp(first->id, second->id);
    return order ? order : strcmp(first->login, second->login);
}

bool term_read(Term *term, Error *error) {
    for (size_t i = 0; i < term->labs.count; i++) {
        TermLab *lab = &term->labs.items[i];
        if (!load_lab(lab, error))
            return false;
        for (size_t j = 0; j < i; j++)
            if (path_is_within(lab->folder, term->labs.items[j].folder))
                return error_set(error, "%s is named twice", lab->folder);
        const json_t *entries = json_object_get(lab->marks, "students");
        for (size_t j = 0; j < json_array_size(entries); j++)
            if (!add_entry(term, i, json_array_get(entries, j), error))
                return false;
    }
    if (term->students.count)
        qsort(term->students.items, term->students.count, sizeof(TermStudent), by_name);
    return true;
}

static void add_percent(Text *out, double fraction) {
    text_print(out, ",%.10g", round(fraction * HUNDRED * HUNDRED) / HUNDRED);
}

// Returns false if a mark is open.
static bool add_student(const Term *term, const TermStudent *student, Text *out) {
    double sum = 0, weights = 0;
    bool is_open = false;
    Text cells = {0};
    for (size_t i = 0; i < term->labs.count; i++) {
        const TermLab *lab = &term->labs.items[i];
        const json_t *score = json_object_get(student->entries[i], "score");
        const char *standing =
            student->entries[i] ? json_text(student->entries[i], "standing") : "absent";
        double fraction =
            json_number_value(score) / json_number_value(json_object_get(lab->marks, "max_score"));
        if (json_is_number(score)) {
            add_percent(&cells, fraction);
        } else {
            text_print(&cells, ",");
            csv_add_text(&cells, standing);
        }
        is_open |= strcmp(standing, "open") == 0;
        weights += strcmp(standing, "excused") == 0 ? 0 : lab->weight;
        sum += fraction * lab->weight;
    }
    csv_add_text(out, student->name);
    text_print(out, ",");
    csv_add_text(out, *student->id ? student->id : student->login);
    if (is_open || weights == 0)
        text_print(out, ",");
    else
        add_percent(out, sum / weights);
    text_print(out, "%s\n", text_string(&cells));
    text_free(&cells);
    return !is_open;
}

size_t term_format(const Term *term, Text *out) {
    text_print(out, "student,id,total");
    for (size_t i = 0; i < term->labs.count; i++) {
        text_print(out, ",");
        csv_add_text(out, json_text(term->labs.items[i].marks, "lab"));
    }
    text_print(out, "\n");
    size_t open = 0;
    for (size_t i = 0; i < term->students.count; i++)
        open += !add_student(term, &term->students.items[i], out);
    return open;
}

void term_free(Term *term) {
    for (size_t i = 0; i < term->students.count; i++)
        free(term->students.items[i].entries);
    for (size_t i = 0; i < term->labs.count; i++) {
        free(term->labs.items[i].folder);
        json_decref(term->labs.items[i].marks);
    }
    free(term->students.items);
    free(term->labs.items);
}
