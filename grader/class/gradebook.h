// A gradebook exported from Canvas or Moodle. One column is filled in, and the rest is unchanged.
#ifndef WARPREEL_GRADER_CLASS_GRADEBOOK_H
#define WARPREEL_GRADER_CLASS_GRADEBOOK_H

#include "grader/class/class.h"
#include "grader/class/csv.h"

typedef struct {
    Csv csv;
    const char *utf16_encoding; // if it was saved as UTF-16; else NULL
    CoursePlatform platform;    // whose ids it has: PLATFORM_NONE for Moodle's whole gradebook
    size_t id_column, column;
    size_t first_student; // index of the first row that is a student's
    double points;        // the column's maximum, or 0 if the file does not state it
    bool has_decimal_comma;
} Gradebook;

// gradebook_layout.c. `column` may be NULL if only one column can be meant. Free `book->csv` even
// if this fails.
bool gradebook_open(const char *path, const char *column, const Lab *lab, Gradebook *book,
                    Error *error);
// The index of the first column that has one of the headings, written "|A|B|". If there is none,
// returns the number of columns.
size_t gradebook_find(const Gradebook *book, const char *headings);
// Letters and digits only, in lower case, so that "O'Neil, Ann" is "oneilann". The caller frees it.
char *gradebook_normalize(const char *text);

// gradebook.c: writes gradebook.csv, and adds a note for each row or student that it leaves out.
bool gradebook_fill(const Gradebook *book, Class *class, size_t *filled, Error *error);

#endif
