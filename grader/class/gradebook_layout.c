// Detects which kind of gradebook a file is, and finds the column to fill.
#include "grader/class/gradebook.h"

#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The heading of the grade in Moodle's grading worksheet, which is in the instructor's language.
static const char GRADE[] = "|Grade|Bewertung|Note|Calificación|Valutazione|Cijfer|Nota|Avaliação|"
                            "Ocena|Betyg|Оценка|成绩|成績|評点|";

typedef LIST(size_t) GradebookColumns;

char *gradebook_normalize(const char *text) {
    Text normalized = {0};
    for (; *text; text++)
        if ((unsigned char)*text >= 0x80 || isalnum((unsigned char)*text))
            text_print(&normalized, "%c", tolower((unsigned char)*text));
    return text_take(&normalized);
}

size_t gradebook_find(const Gradebook *book, const char *headings) {
    const CsvRow *head = book->csv.rows.items;
    size_t column = 0;
    for (bool is_found = false; !is_found && column < head->count; column += !is_found) {
        char *delimited = text_format("|%s|", csv_cell(head, column));
        is_found = strcasestr(headings, delimited) != NULL;
        free(delimited);
    }
    return column;
}

static bool matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static double number_in(const char *cell) {
    char *copy = alloc_string(cell), *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    double number = matches("+([0-9])?(.*([0-9]))", copy) ? strtod(copy, NULL) : 0;
    free(copy);
    return number;
}

static void find_platform(Gradebook *book) {
    const Csv *csv = &book->csv;
    book->id_column = gradebook_find(book, "|ID|");
    book->first_student = 1;
    // In some languages, Moodle's first column has that heading too.
    if (book->id_column > 0 && book->id_column < csv->rows.items->count) {
        book->platform = PLATFORM_CANVAS;
        while (book->first_student < csv->rows.count &&
               !*csv_cell(&csv->rows.items[book->first_student], book->id_column))
            book->first_student++;
    } else if (csv->rows.count > 1 && matches("[!0-9]*[0-9]", csv_cell(&csv->rows.items[1], 0))) {
        book->platform = PLATFORM_MOODLE;
        book->id_column = 0;
    }
}

// Whether the heading contains `part` as whole words, ignoring case and punctuation.
static bool mentions(const char *heading, const char *part) {
    char *wanted = gradebook_normalize(part);
    bool is_there = false;
    for (const char *cursor = heading; *wanted && *cursor && !is_there; cursor++) {
        if (cursor > heading && isalnum((unsigned char)cursor[-1]))
            continue;
        for (size_t length = 1; !is_there && cursor[length - 1]; length++) {
            char *piece = alloc_substring(cursor, length), *normalized = gradebook_normalize(piece);
            is_there = !isalnum((unsigned char)cursor[length]) && strcmp(normalized, wanted) == 0;
            free(normalized);
            free(piece);
        }
    }
    free(wanted);
    return is_there;
}

static bool is_assignment(const Gradebook *book, size_t column) {
    const char *heading = csv_cell(book->csv.rows.items, column);
    if (book->platform == PLATFORM_MOODLE)
        return column == gradebook_find(book, GRADE);
    return matches(book->platform == PLATFORM_CANVAS ? "* \\(+([0-9])\\)" : "*: * \\(Real\\)",
                   heading);
}

// Canvas puts an assignment's number after its title.
static bool is_called(const char *heading, const char *name) {
    size_t length = strlen(name);
    return strncasecmp(heading, name, length) == 0 && matches("?( \\(*\\))", heading + length);
}

static GradebookColumns find_columns(const Gradebook *book, const char *name, const Lab *lab) {
    const CsvRow *head = book->csv.rows.items;
    GradebookColumns all = {0}, matching = {0};
    for (size_t i = 0; i < head->count; i++) {
        const char *heading = csv_cell(head, i);
        if (name ? is_called(heading, name) : is_assignment(book, i)) {
            *LIST_ADD(all) = i;
            if (name ? strcmp(heading, name) == 0
                     : mentions(heading, lab->name) || mentions(heading, lab->title))
                *LIST_ADD(matching) = i;
        }
    }
    free(matching.count ? all.items : matching.items);
    return matching.count ? matching : all;
}

static bool choose_column(Gradebook *book, const char *name, const Lab *lab, Error *error) {
    const CsvRow *head = book->csv.rows.items;
    GradebookColumns columns = find_columns(book, name, lab);
    book->column = columns.count ? columns.items[0] : 0;
    Text list = {0};
    for (size_t i = 0; i < (columns.count ? columns.count : head->count); i++)
        text_print(&list, "\n  %s", csv_cell(head, columns.count ? columns.items[i] : i));
    if (name && columns.count == 0)
        error_set(error, "it has no column '%s'. It has:%s", name, text_string(&list));
    else if (columns.count != 1)
        error_set(error, "which column is for %s? Name one of these with --column:%s", lab->name,
                  text_string(&list));
    text_free(&list);
    free(columns.items);
    return columns.count == 1;
}

// Canvas states the maximum in its rows that have no id, and Moodle beside each grade.
static void find_scale(Gradebook *book) {
    const Csv *csv = &book->csv;
    for (size_t i = 1; i < book->first_student; i++)
        book->points = fmax(book->points, number_in(csv_cell(&csv->rows.items[i], book->column)));
    size_t max_column = gradebook_find(book, "|Maximum Grade|");
    if (book->platform == PLATFORM_MOODLE)
        book->points = number_in(csv_cell(&csv->rows.items[1], max_column < csv->rows.items->count
                                                                   ? max_column
                                                                   : book->column + 1));
    for (size_t i = 1; i < csv->rows.count; i++)
        for (size_t j = 0; j < csv->rows.items[i].count; j++)
            book->has_decimal_comma |=
                matches("+([0-9]),[0-9]?([0-9])", csv_cell(&csv->rows.items[i], j));
}

static bool read_bytes(const char *path, Gradebook *book, Error *error) {
    Text raw = {0};
    bool is_read = file_read(path, LIMIT_GRADEBOOK_BYTES, &raw, error);
    const char *encoding = encoding_detect(text_string(&raw), raw.length);
    if (encoding_is_utf16(encoding)) {
        book->utf16_encoding = encoding;
        encoding_convert(encoding, "UTF-8", raw.bytes, raw.length, &book->csv.bytes);
        text_free(&raw);
    } else {
        book->csv.bytes = raw;
    }
    return is_read && (strlen(text_string(&book->csv.bytes)) == book->csv.bytes.length ||
                       error_set(error, "%s is not text. Export the gradebook as CSV", path));
}

bool gradebook_open(const char *path, const char *column, const Lab *lab, Gradebook *book,
                    Error *error) {
    *book = (Gradebook){0};
    if (!read_bytes(path, book, error))
        return false;
    if (!csv_parse(&book->csv, error))
        return error_set(error, "%s: %s", path, error->message);
    find_platform(book);
    if (book->first_student >= book->csv.rows.count)
        return error_set(error, "%s has no students in it", path);
    if (!choose_column(book, column, lab, error))
        return error_set(error, "%s: %s", path, error->message);
    find_scale(book);
    return true;
}
