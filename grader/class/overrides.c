// The overrides file: the instructor's own marks and extensions, each with its reason.
#include "grader/class/roster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char STUDENT[] = HEADINGS_STUDENT, SCORE[] = HEADINGS_SCORE,
                  EXTENSION[] = HEADINGS_EXTENSION, DAYS_LATE[] = HEADINGS_DAYS_LATE,
                  STARTER[] = HEADINGS_STARTER, REASON[] = HEADINGS_REASON;

// The column that is headed by a manual criterion's name.
static size_t find_criterion(const Csv *csv, const Criterion *criterion) {
    for (size_t i = 0; criterion->kind == CRITERION_MANUAL && i < csv->rows.items->count; i++)
        if (strcasecmp(csv_cell(csv->rows.items, i), criterion->name) == 0)
            return i;
    return CSV_NO_COLUMN;
}

// A heading that is misspelt or repeated would silently drop a column.
static bool check_headings(const Csv *csv, const Lab *lab, Error *error) {
    const char *const known[] = {STUDENT, SCORE, EXTENSION, DAYS_LATE, STARTER, REASON};
    for (size_t i = 0; i < csv->rows.items->count; i++) {
        const char *heading = csv_cell(csv->rows.items, i);
        bool is_known = !*heading;
        for (size_t j = 0; j < COUNT_OF(known); j++)
            is_known |= csv_find(csv, known[j]) == i;
        for (size_t j = 0; j < lab->criteria.count; j++)
            is_known |= find_criterion(csv, &lab->criteria.items[j]) == i;
        if (!is_known)
            return error_set(
                error,
                "'%s' is not a heading here. The first row has student and reason, "
                "and any of score, extension, days_late and starter, and the name of any manual "
                "criterion",
                heading);
    }
    return csv_find(csv, STUDENT) != CSV_NO_COLUMN ||
           error_set(error, "there is no column 'student'");
}

static bool read_days(const char *cell, double *days, Error *error) {
    Phrase number = phrase(
        "%.*s", (int)strcspn(cell, csv_matches("*[0-9]?( )day?(s)", cell) ? " dD" : ""), cell);
    *days = csv_number(number.text);
    return !*cell || !isnan(*days) || error_set(error, "'%s' is not a number of days", cell);
}

static bool read_marks(const Csv *csv, const CsvRow *row, const Lab *lab, Override *override,
                       bool *has_any, Error *error) {
    override->marks = alloc_zeroed(lab->criteria.count, sizeof *override->marks);
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Criterion *criterion = &lab->criteria.items[i];
        const char *cell = csv_cell(row, find_criterion(csv, criterion));
        override->marks[i] = csv_number(cell);
        *has_any |= *cell != '\0';
        if (*cell && !(override->marks[i] >= 0 && override->marks[i] <= criterion->points))
            return error_set(error, "the mark '%s' for '%s' should be a number from 0 to %g", cell,
                             criterion->name, criterion->points);
    }
    return true;
}

static bool read_override(const Csv *csv, const CsvRow *row, const Lab *lab, Override *override,
                          Error *error) {
    for (size_t i = 0; i < row->count; i++)
        if (*csv_cell(row, i) && !*csv_cell(csv->rows.items, i))
            return error_set(error,
                             "'%s' has no heading. Put quotes around a cell that has a '%c' in it",
                             csv_cell(row, i), csv->separator);
    const char *score = csv_cell(row, csv_find(csv, SCORE));
    const char *extension = csv_cell(row, csv_find(csv, EXTENSION));
    const char *days_late = csv_cell(row, csv_find(csv, DAYS_LATE));
    const char *reason = csv_cell(row, csv_find(csv, REASON));
    *override = (Override){.score = csv_number(score),
                           .extension = INFINITY,
                           .is_excused = gradebook_is_excused(score),
                           .starter = phrase("%s", csv_cell(row, csv_find(csv, STARTER)))};
    double points = lab_points(lab) + lab_bonus_points(lab);
    bool has_marks = false;
    if (!read_marks(csv, row, lab, override, &has_marks, error))
        return false;
    if (*score && !override->is_excused && !(override->score <= points))
        return error_set(error, "the score '%s' should be a number from 0 to %g, or 'excused'",
                         score, points);
    if ((strcasecmp(extension, "all") != 0 && !read_days(extension, &override->extension, error)) ||
        !read_days(days_late, &override->days_late, error))
        return false;
    if (!*score && !*extension && !*days_late && !has_marks && !*override->starter.text)
        return error_set(error, "the row has no score, extension or days_late");
    if (!*reason || !isnan(csv_number(reason)))
        return error_set(error, "give the reason for this row, in words, in a column 'reason'");
    override->reason = row->items[csv_find(csv, REASON)].text;
    return true;
}

static bool apply(Roster *roster, const char *who, const Override *override, Error *error) {
    bool is_group = false;
    const Person *found = roster_find(roster, who, &is_group, error);
    for (size_t i = 0; found && i < roster->people.count; i++) {
        Person *person = &roster->people.items[i];
        if (is_group ? !roster_are_teammates(found, person) : person != found)
            continue;
        Override *slot = is_group ? &person->of_group : &person->own;
        if (slot->reason)
            return error_set(error, "'%s' already has a row. Keep one", who);
        *slot = *override;
        slot->reason = alloc_string(override->reason);
        slot->marks =
            alloc_copy(override->marks, roster->class->lab->criteria.count * sizeof *slot->marks);
    }
    return found;
}

double overrides_mark(const Person *person, size_t criterion) {
    const Override *const rows[] = {&person->own, &person->of_group};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i]->marks && !isnan(rows[i]->marks[criterion]))
            return rows[i]->marks[criterion];
    return NO_MARK;
}

bool overrides_read(Roster *roster, const char *path, Error *error) {
    Csv csv;
    bool is_read = csv_read(path, &csv, error);
    for (size_t i = 0; is_read && i < csv.rows.count; i++) {
        const CsvRow *row = &csv.rows.items[i];
        Override override = {0};
        is_read = i == 0
                      ? check_headings(&csv, roster->class->lab, error)
                      : read_override(&csv, row, roster->class->lab, &override, error) &&
                            apply(roster, csv_cell(row, csv_find(&csv, STUDENT)), &override, error);
        free(override.marks);
        if (!is_read)
            error_set(error, "%s:%zu: %s", path, csv_line(&csv, row), error->message);
    }
    csv_free(&csv);
    return is_read;
}
