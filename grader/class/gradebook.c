// Matches students to rows, and writes their scores in.
#include "grader/class/gradebook.h"

#include "tracer/base/encoding.h"
#include "tracer/base/phrase.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const NAMING_COLUMNS[] = {"|Student|Full name|Name|", "|SIS User ID|ID number|",
                                             "|SIS Login ID|Username|", "|Email address|Email|"};

// One student's row of the gradebook, with the names that a submission can match.
typedef struct {
    const char *id;
    StringList aliases; // each from gradebook_normalize
    Phrase name;
    Student *student;
    size_t match_count;
} RosterEntry;

static void add_alias(RosterEntry *entry, const char *first, const char *second) {
    char *joined = text_format("%s%s", first, second), *normalized = gradebook_normalize(joined);
    if (*normalized)
        *LIST_ADD(entry->aliases) = normalized;
    else
        free(normalized);
    free(joined);
}

// "Lovelace, Ada" also matches "Ada Lovelace", and an email address its part before the @.
static void add_aliases(RosterEntry *entry, const char *cell) {
    size_t cut = strcspn(cell, ",@");
    char *front = alloc_substring(cell, cut);
    add_alias(entry, cell, "");
    if (cell[cut])
        add_alias(entry, cell[cut] == ',' ? cell + cut : "", front);
    free(front);
}

static RosterEntry roster_entry_of(const Gradebook *book, const CsvRow *row) {
    const char *id = book->platform ? csv_cell(row, book->id_column) : "";
    const char *first = csv_cell(row, gradebook_find(book, "|First name|FirstName|"));
    const char *last = csv_cell(row, gradebook_find(book, "|Last name|LastName|Surname|"));
    size_t named = gradebook_find(book, NAMING_COLUMNS[0]);
    const char *name =
        csv_cell(row, named < row->count ? named : book->platform == PLATFORM_MOODLE);
    RosterEntry entry = {id + (book->platform == PLATFORM_MOODLE ? strcspn(id, "0123456789") : 0),
                         .name = *first ? phrase("%s %s", first, last) : phrase("%s", name)};
    add_alias(&entry, entry.id, "");
    add_alias(&entry, first, last);
    add_alias(&entry, last, first);
    add_aliases(&entry, entry.name.text);
    for (size_t i = 0; i < COUNT_OF(NAMING_COLUMNS); i++)
        add_aliases(&entry, csv_cell(row, gradebook_find(book, NAMING_COLUMNS[i])));
    return entry;
}

// A spreadsheet may have turned 11 into 11.0.
static bool is_same_id(const char *cell, const char *id) {
    const char *rest = text_starts_with(cell, id) ? cell + strlen(id) : NULL;
    return rest && (!*rest || (strchr(".,", *rest) && !rest[1 + strspn(rest + 1, "0")]));
}

// If both sides have the platform's id, names are ignored: two students may share one.
static void match_student(const Gradebook *book, Student *student, RosterEntry *roster,
                          size_t count) {
    const Submitter *submitter = &student->submitter;
    bool is_by_id = submitter->platform && submitter->platform == book->platform;
    char *name = gradebook_normalize(submitter->name);
    RosterEntry *found = NULL;
    size_t matches = 0;
    for (RosterEntry *entry = roster; entry < roster + count; entry++) {
        if (is_by_id ? is_same_id(entry->id, submitter->id)
                     : strings_contain(&entry->aliases, name)) {
            found = entry;
            matches++;
        }
    }
    if (matches == 1) {
        found->student = student;
        found->match_count++;
    } else if (student->marks) {
        notes_add(
            &student->notes, "gradebook", "%s of the gradebook has this %s. Enter %g by hand.",
            matches ? "More than one row" : "No row", is_by_id ? "id" : "name", student->score);
    }
    free(name);
}

static Phrase format_score(const Gradebook *book, const Student *student) {
    const double hundred = 100;
    double scaled =
        book->points > 0 ? student->score * book->points / student->max_score : student->score;
    Phrase words = phrase("%.10g", round(scaled * hundred) / hundred);
    char *point = strchr(words.text, '.');
    if (point && book->has_decimal_comma)
        *point = ',';
    return words;
}

static bool is_to_be_filled(const Gradebook *book, const CsvRow *row, const RosterEntry *entry,
                            Class *class) {
    const char *old = csv_cell(row, book->column);
    Student *student = entry->student;
    if (entry->match_count != 1) {
        if (*entry->name.text || *entry->id)
            notes_add(&class->notes, entry->match_count ? "gradebook" : "absent",
                      "%s has %s, so that row of the gradebook is unchanged.", entry->name.text,
                      entry->match_count ? "more than one submission" : "no submission");
        return false;
    }
    if (!student->marks)
        return false;
    bool is_excused = strcasecmp(old, "EX") == 0;
    Phrase score = format_score(book, student);
    if (is_excused)
        notes_add(&student->notes, "gradebook",
                  "The gradebook marks this student as excused, so the cell is unchanged.");
    else if (*old && strcmp(old, "-") != 0 && strtod(old, NULL) != strtod(score.text, NULL))
        notes_add(&student->notes, "replaced", "The gradebook had %s, and now has %s.", old,
                  score.text);
    if (strcasecmp(csv_cell(row, gradebook_find(book, "|Grade can be changed|")), "No") == 0)
        notes_add(&student->notes, "gradebook", "The grade is locked, so Moodle will skip it.");
    return !is_excused;
}

// Copies from `*copied` up to the cell, and writes the score in place of the cell.
static void put_score(const Gradebook *book, const CsvRow *row, const char *score, size_t *copied,
                      Text *out) {
    assert(row->count > 0 && *copied <= row->items[0].start);
    const char *bytes = book->csv.bytes.bytes;
    bool has_cell = book->column < row->count;
    const CsvCell *cell = &row->items[has_cell ? book->column : row->count - 1];
    text_add(out, bytes + *copied, (has_cell ? cell->start : cell->end) - *copied);
    for (size_t i = row->count; i <= book->column; i++)
        text_add(out, &book->csv.separator, 1);
    bool is_quoted = (has_cell && bytes[cell->start] == '"') || strchr(score, book->csv.separator);
    text_print(out, "%s%s%s", is_quoted ? "\"" : "", score, is_quoted ? "\"" : "");
    *copied = cell->end;
}

static bool write_out(const Gradebook *book, const Class *class, const Text *filled, Error *error) {
    Text utf16 = {0};
    if (book->utf16_encoding)
        encoding_convert("UTF-8", book->utf16_encoding, filled->bytes, filled->length, &utf16);
    const Text *out = book->utf16_encoding ? &utf16 : filled;
    bool is_written = folder_write(class->folder, "gradebook.csv", out->bytes, out->length, error);
    text_free(&utf16);
    return is_written;
}

bool gradebook_fill(const Gradebook *book, Class *class, size_t *filled, Error *error) {
    assert(book->first_student < book->csv.rows.count);
    const CsvRow *rows = book->csv.rows.items + book->first_student;
    size_t count = book->csv.rows.count - book->first_student, copied = 0;
    RosterEntry *roster = alloc_zeroed(count, sizeof *roster);
    for (size_t i = 0; i < count; i++)
        roster[i] = roster_entry_of(book, &rows[i]);
    for (size_t i = 0; i < class->students.count; i++)
        match_student(book, &class->students.items[i], roster, count);
    Text out = {0};
    *filled = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_to_be_filled(book, &rows[i], &roster[i], class)) {
            put_score(book, &rows[i], format_score(book, roster[i].student).text, &copied, &out);
            ++*filled;
        }
        strings_free(&roster[i].aliases);
    }
    text_add(&out, book->csv.bytes.bytes + copied, book->csv.bytes.length - copied);
    bool is_written = write_out(book, class, &out, error);
    text_free(&out);
    free(roster);
    return is_written;
}
