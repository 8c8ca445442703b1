// CSV tables as spreadsheets save them. Each cell keeps its byte offsets, so that it can be
// replaced with every other byte unchanged.
#ifndef WARPREEL_GRADER_CLASS_CSV_H
#define WARPREEL_GRADER_CLASS_CSV_H

#include "tracer/base/alloc.h"
#include "tracer/base/error.h"
#include "tracer/base/text.h"

typedef struct {
    char *text;        // as UTF-8, without its quotes or the spaces around it
    size_t start, end; // in the table's bytes
} CsvCell;

typedef LIST(CsvCell) CsvRow;

typedef struct {
    Text bytes;
    char separator;
    LIST(CsvRow) rows; // none is blank
} Csv;

// Parses `csv->bytes`, separated by commas, semicolons or tabs. Call csv_free even if this fails.
bool csv_parse(Csv *csv, Error *error);
// Empty past the end of the row.
const char *csv_cell(const CsvRow *row, size_t column);
void csv_free(Csv *csv);

// Adds a cell to a table with commas, so that a spreadsheet takes it as text, never as a formula.
void csv_add_text(Text *out, const char *text);

#endif
