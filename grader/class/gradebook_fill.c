// Writes the final marks into a copy of the gradebook, and lists each cell that changes.
#include "grader/class/uploads.h"

#include "tracer/base/utf8.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A comment is replaced only if it starts and ends with these, so the instructor's own are kept.
#define COMMENT_START "Feedback from warpreel"
#define COMMENT_END "End of feedback"

typedef struct {
    const Roster *roster;
    const Gradebook *book;
    Gradebook earlier; // the last run's gradebook; its column is CSV_NO_COLUMN if it is of no use
    bool is_same_export;
    Uploads *uploads;
    Text out, changes;
    size_t copied; // bytes of the export that are in `out`, or were replaced
    size_t cells;  // in the row that is being written, with any that were added to it
} Filling;

static Phrase format_score(const Gradebook *book, double score, double lab_points) {
    const double hundred = 100;
    double scaled = book->points > 0 ? score * book->points / lab_points : score;
    Phrase words = phrase("%.10g", round(scaled * hundred) / hundred);
    char *point = strchr(words.text, '.');
    if (point && book->has_decimal_comma)
        *point = ',';
    return words;
}

// Copies up to the cell, and writes `text` in its place. A row's cells are put from left to right.
static void put_cell(Filling *filling, const Person *person, size_t column, const char *text) {
    const Csv *csv = &filling->book->csv;
    const CsvRow *row = person->row;
    bool has_cell = column < row->count;
    const CsvCell *cell = &row->items[has_cell ? column : row->count - 1];
    size_t end = has_cell ? cell->start : cell->end;
    assert(filling->copied <= end);
    text_add(&filling->out, csv->bytes.bytes + filling->copied, end - filling->copied);
    for (; filling->cells <= column; filling->cells++)
        text_add(&filling->out, &csv->separator, 1);
    bool is_quoted = (has_cell && csv->bytes.bytes[cell->start] == '"') ||
                     strchr(text, csv->separator) || strpbrk(text, " \"\n");
    text_print(&filling->out, "%s", is_quoted ? "\"" : "");
    for (const char *cursor = text; *cursor; cursor++)
        text_print(&filling->out, "%s%c", *cursor == '"' ? "\"" : "", *cursor);
    text_print(&filling->out, "%s", is_quoted ? "\"" : "");
    filling->copied = cell->end;

    const char *const change[] = {person->name.text, person->id.text,
                                  csv_cell(csv->rows.items, column), csv_cell(row, column), text};
    for (size_t i = 0; i < COUNT_OF(change); i++) {
        csv_add_text(&filling->changes, change[i]);
        text_print(&filling->changes, i + 1 < COUNT_OF(change) ? "," : "\n");
    }
}

static void put_score(Filling *filling, const Person *person, const char *score) {
    const char *old = csv_cell(person->row, filling->book->column);
    if (strcmp(old, score) == 0 || csv_number(old) == csv_number(score))
        return;
    put_cell(filling, person, filling->book->column, score);
    strings_print(&filling->uploads->score_changes, "%s: %s -> %s", person->name.text,
                  *old ? old : "empty", score);
    if (gradebook_is_mark(old))
        roster_note(filling->roster, person, "replaced", "The gradebook had %s, and now has %s.",
                    old, score);
}

static void put_comment(Filling *filling, const Person *person, const char *comment) {
    size_t column = filling->book->feedback_column;
    const char *old = csv_cell(person->row, column);
    if (column == CSV_NO_COLUMN || column < filling->book->column || strcmp(old, comment) == 0)
        return;
    if (*old && !csv_matches("?(<pre>)" COMMENT_START "*" COMMENT_END "?(</pre>)", old)) {
        roster_note(filling->roster, person, "gradebook", "Your own feedback comment was kept.");
        return;
    }
    put_cell(filling, person, column, comment);
    filling->uploads->comments++;
}

// Moodle shows a comment as HTML. This is one line of ASCII, so it suits a file in any encoding.
static char *make_comment(const Roster *roster, const Person *person) {
    char *feedback = student_feedback(roster, person->submission, person);
    Text markup = {0}, comment = {0};
    utf8_add_markup(&markup, feedback);
    text_print(&comment, "<pre>" COMMENT_START "<br><br>");
    for (const char *cursor = text_string(&markup); *cursor;) {
        uint32_t letter = utf8_next(&cursor);
        if (letter == '\n')
            text_print(&comment, "<br>");
        else
            text_print(&comment, letter < 0x80 ? "%c" : "&#%d;", (int)letter);
    }
    text_print(&comment, "<br>" COMMENT_END "</pre>");
    text_free(&markup);
    free(feedback);
    return text_take(&comment);
}

static void fill_row(Filling *filling, const Person *person) {
    const Roster *roster = filling->roster;
    const Gradebook *book = filling->book;
    if (gradebook_is_excused(csv_cell(person->row, book->column))) {
        roster_note(roster, person, "gradebook",
                    "The gradebook marks this student as excused, so the cell is unchanged.");
        return;
    }
    if (csv_is_one_of(csv_cell(person->row, csv_find(&book->csv, "|Grade can be changed|")),
                      "|No|"))
        roster_note(roster, person, "gradebook", "The grade is locked, so Moodle will skip it.");
    filling->uploads->scores++;
    put_score(filling, person,
              format_score(book, person->score, lab_points(roster->class->lab)).text);
    if (book->feedback_column != CSV_NO_COLUMN) {
        char *comment = make_comment(roster, person);
        put_comment(filling, person, comment);
        free(comment);
    }
}

// The last run's row for the same person, or NULL unless there is exactly one.
static const CsvRow *find_earlier_row(const Filling *filling, const Person *person) {
    const Gradebook *book = filling->book, *earlier = &filling->earlier;
    const CsvRow *found = NULL;
    size_t count = 0;
    for (size_t i = earlier->first_student; i < earlier->csv.rows.count; i++) {
        const CsvRow *row = &earlier->csv.rows.items[i];
        // With no ids, the first three cells have the name and the login.
        bool has_id = book->id_column != CSV_NO_COLUMN, is_same = true;
        size_t first = has_id ? book->id_column : 0, end = has_id ? first + 1 : 3;
        for (size_t j = first; j < end; j++)
            is_same &= j == book->column || strcmp(csv_cell(row, j), csv_cell(person->row, j)) == 0;
        found = is_same ? row : found;
        count += is_same;
    }
    return count == 1 ? found : NULL;
}

// An export from before the last upload lacks the marks in that upload, and uploading its empty
// cells could erase them. So a row that this run does not mark keeps what the last run wrote.
static void keep_earlier(Filling *filling, const Person *person) {
    const Gradebook *earlier = &filling->earlier;
    bool is_empty = !gradebook_is_mark(csv_cell(person->row, filling->book->column));
    if (earlier->column == CSV_NO_COLUMN ||
        !(filling->is_same_export || (is_empty && person->is_selected)))
        return;
    const CsvRow *row = find_earlier_row(filling, person);
    if (!row || !gradebook_is_mark(csv_cell(row, earlier->column)))
        return;
    put_score(filling, person, csv_cell(row, earlier->column));
    if (*csv_cell(row, earlier->feedback_column))
        put_comment(filling, person, csv_cell(row, earlier->feedback_column));
}

static void read_earlier(Filling *filling) {
    const char *folder = filling->roster->class->folder;
    char *filled = text_format("%s/" GRADEBOOK_FILE, folder),
         *exported = text_format("%s/" EXPORT_FILE, folder);
    Gradebook *earlier = &filling->earlier;
    Error ignored; // there may have been no earlier run
    if (gradebook_read(filled, earlier, &ignored))
        for (size_t i = 0; i < earlier->csv.rows.items->count; i++)
            if (strcmp(csv_cell(earlier->csv.rows.items, i), gradebook_heading(filling->book)) == 0)
                earlier->column = i;
    Csv export;
    filling->is_same_export = csv_read(exported, &export, &ignored) &&
                              strcmp(export.bytes.bytes, filling->book->csv.bytes.bytes) == 0;
    csv_free(&export);
    free(exported);
    free(filled);
}

static void excuse(Filling *filling, const Person *person) {
    if (gradebook_is_excused(csv_cell(person->row, filling->book->column)))
        return;
    if (filling->book->platform == PLATFORM_CANVAS)
        put_score(filling, person, "EX");
    else
        roster_note(filling->roster, person, "gradebook",
                    "This gradebook has no way to say 'excused'. Set that on the platform.");
}

static void fill_person(Filling *filling, const Person *person) {
    filling->cells = person->row->count;
    if (person->is_selected && person->standing == STANDING_MARKED)
        fill_row(filling, person);
    else if (person->is_selected && person->standing == STANDING_EXCUSED)
        excuse(filling, person);
    else if (!person->is_selected ||
             (person->submission && student_is_ungraded(person->submission)))
        keep_earlier(filling, person);
}

bool gradebook_fill(const Roster *roster, Uploads *uploads, Error *error) {
    const Gradebook *book = roster->book;
    const Csv *csv = &book->csv;
    Class *class = roster->class;
    Filling filling = {roster, book, .uploads = uploads};
    read_earlier(&filling);
    if (book->points == 0)
        notes_add(
            &class->notes, "gradebook",
            "The gradebook gives no maximum for \"%s\", so the scores are out of the lab's %g. "
            "If the column has another maximum, give it with --out-of.",
            gradebook_heading(book), lab_points(class->lab));
    text_print(&filling.changes, "student,id,column,before,after\n");
    for (size_t i = 0; i < roster->people.count; i++)
        if (roster->people.items[i].row)
            fill_person(&filling, &roster->people.items[i]);
    text_add(&filling.out, csv->bytes.bytes + filling.copied, csv->bytes.length - filling.copied);
    bool is_written = csv_write_like(csv, &filling.out, class->folder, GRADEBOOK_FILE, error) &&
                      csv_write_like(csv, &csv->bytes, class->folder, EXPORT_FILE, error) &&
                      folder_write(class->folder, CHANGES_FILE, filling.changes.bytes,
                                   filling.changes.length, error);
    csv_free(&filling.earlier.csv);
    text_free(&filling.changes);
    text_free(&filling.out);
    return is_written;
}
