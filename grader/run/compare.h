// A test case's results against the right answers.
#ifndef WARPREEL_GRADER_RUN_COMPARE_H
#define WARPREEL_GRADER_RUN_COMPARE_H

#include "grader/lab/case_data.h"
#include "tracer/device/grading/test_io.h"
#include "tracer/report/printer.h"

enum { MISMATCH_ROWS = 7 };

typedef enum {
    MISMATCH_NONE,
    MISMATCH_OUTPUT,
    MISMATCH_INPUT, // it is no longer what it was
    MISMATCH_FREED,
    MISMATCH_ANSWER
} MismatchKind;

// The first difference. Values are an element's bytes, at the low end.
typedef struct {
    MismatchKind kind;
    size_t which;          // among the problem's arrays or answers
    uint64_t index;        // of the first wrong element, once any groups are sorted
    uint64_t memory_index; // where that element is in memory
    uint64_t wrong_count;  // elements
    uint64_t first_row, row_count;
    uint64_t expected[MISMATCH_ROWS], actual[MISMATCH_ROWS];
} Mismatch;

// test_io's arrays are the problem's, and its numbers begin with the problem's answers.
Mismatch compare_results(const CaseData *data, const TestIo *test_io);

Phrase format_element_name(const LabRecord *record, uint64_t index); // "out[17]", "out[2][5]"
Phrase format_element_value(const LabRecord *record, uint64_t bits);
bool values_are_equal(const LabRecord *record, uint64_t one, uint64_t other);
bool value_is_unwritten(const LabRecord *record, uint64_t bits);
uint64_t value_at(const LabRecord *record, const uint8_t *values, uint64_t index);

#endif
