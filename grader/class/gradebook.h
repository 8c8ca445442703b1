// An instructor's export from Canvas or Moodle, with one column filled in and all else as it was.
#ifndef WARPREEL_GRADER_CLASS_GRADEBOOK_H
#define WARPREEL_GRADER_CLASS_GRADEBOOK_H

#include "grader/class/class.h"
#include "grader/class/csv.h"

typedef struct {
    Csv csv;
    const char *utf16_encoding; // if it was saved as UTF-16; else NULL
    CoursePlatform platform;    // whose ids it has: PLATFORM_NONE for Moodle's whole gradebook
    size_t id_column, column;
    size_t first_student; // row
    double points;        // that the column is out of, or 0 if it does not say
    bool has_decimal_comma;
} Gradebook;

// gradebook_layout.c. `column` may be NULL if there is no doubt. Free its `csv` either way.
bool gradebook_open(const char *path, const char *column, const Lab *lab, Gradebook *book,
                    Error *error);
// The place of the first of these headings, which have | on each side; else past the last column.
size_t gradebook_find(const Gradebook *book, const char *headings);
// Letters and digits only, in lower case, so that "O'Neil, Ann" is "oneilann". The caller frees it.
char *gradebook_normalize(const char *text);

// gradebook.c: writes gradebook.csv, and adds a note for each row or student that it leaves out.
bool gradebook_fill(const Gradebook *book, Class *class, size_t *filled, Error *error);

#endif
