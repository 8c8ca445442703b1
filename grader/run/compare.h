// Compares the results of a case with the expected ones.
#ifndef WARPREEL_GRADER_RUN_COMPARE_H
#define WARPREEL_GRADER_RUN_COMPARE_H

#include "grader/lab/case_data.h"
#include "tracer/device/grading/test_io.h"
#include "tracer/report/printer.h"

enum { MISMATCH_ROWS = 7 };

typedef enum {
    MISMATCH_NONE,
    MISMATCH_OUTPUT,
    MISMATCH_INPUT, // an input array was overwritten
    MISMATCH_FREED,
    MISMATCH_ANSWER
} MismatchKind;

// The first difference. Each value holds an element's bytes in its low bits.
typedef struct {
    MismatchKind kind;
    size_t which;          // index into CaseData.arrays or CaseData.answers
    uint64_t index;        // of the first wrong element, once any groups are sorted
    uint64_t memory_index; // where that element is in memory
    uint64_t wrong_count;  // elements
    // Among wrong values that have a tolerance, the one that is the most times outside it.
    uint64_t worst_index, worst_expected, worst_actual;
    uint64_t first_row, row_count;
    uint64_t expected[MISMATCH_ROWS], actual[MISMATCH_ROWS];
} Mismatch;

// The arrays must be in the order of `data->arrays`, and the numbers must begin with its answers.
Mismatch compare_results(const CaseData *data, const TestIo *test_io);
// Whether the first wrong value is a float that rounding alone could explain.
bool mismatch_is_near(const CaseData *data, const Mismatch *mismatch);

Phrase format_element_name(const LabRecord *record, uint64_t index); // "out[17]", "out[2][5]"
Phrase format_element_value(const LabRecord *record, uint64_t bits);
// Whether it equals the expected value, or is within the record's tolerance of it.
bool value_is_right(const LabRecord *record, uint64_t expected, uint64_t actual);
// Below, at or above 0, as for qsort. NaNs come last.
int values_compare(const LabRecord *record, uint64_t one, uint64_t other);
double value_as_double(const LabRecord *record, uint64_t bits); // of a float or a double
// Describes an answer as if it were an element of an output.
LabRecord answer_record(const CaseData *data, size_t which);
bool value_is_unwritten(const LabRecord *record, uint64_t bits);
uint64_t value_at(const LabRecord *record, const uint8_t *values, uint64_t index);

#endif
