#include "grader/run/compare.h"

#include "tracer/base/numbers.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

uint64_t value_at(const LabRecord *record, const uint8_t *values, uint64_t index) {
    assert(record->element_size <= sizeof(uint64_t));
    uint64_t bits = 0;
    memcpy(&bits, values + index * record->element_size, record->element_size);
    return bits;
}

double value_as_double(const LabRecord *record, uint64_t bits) {
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return record->element_size == sizeof narrow ? narrow : wide;
}

static int64_t as_signed(const LabRecord *record, uint64_t bits) {
    uint32_t unused_bits = 64 - 8 * record->element_size;
    return (int64_t)(bits << unused_bits) >> unused_bits;
}

// +0 equals -0, because the sign of a zero sum depends on the order of its additions.
static bool values_are_equal(const LabRecord *record, uint64_t one, uint64_t other) {
    if (one == other || record->value_kind != LAB_FLOAT)
        return one == other;
    double first = value_as_double(record, one), second = value_as_double(record, other);
    return first == second || (isnan(first) && isnan(second));
}

bool value_is_unwritten(const LabRecord *record, uint64_t bits) {
    uint64_t unwritten = 0;
    memset(&unwritten, TEST_UNWRITTEN_BYTE, record->element_size);
    return bits == unwritten && !record->has_input;
}

// No tolerance reaches a NaN or an infinity, or makes up for a missing write.
bool value_is_right(const LabRecord *record, uint64_t expected, uint64_t actual) {
    if (values_are_equal(record, expected, actual))
        return true;
    if (tolerance_is_exact(record->tolerance) || value_is_unwritten(record, actual))
        return false;
    double wanted = value_as_double(record, expected), given = value_as_double(record, actual);
    return isfinite(wanted) && isfinite(given) &&
           fabs(given - wanted) <= tolerance_allowed(record->tolerance, wanted);
}

LabRecord answer_record(const CaseData *data, size_t which) {
    bool is_real = data->answers.items[which].is_real;
    return (LabRecord){.value_kind = is_real ? LAB_FLOAT : LAB_SIGNED,
                       .element_size = sizeof(uint64_t),
                       .tolerance = is_real ? data->tolerance : (LabTolerance){0}};
}

Phrase format_element_value(const LabRecord *record, uint64_t bits) {
    if (record->value_kind == LAB_FLOAT)
        return phrase("%.*g", record->element_size == sizeof(float) ? 9 : 17,
                      value_as_double(record, bits));
    if (record->value_kind == LAB_SIGNED)
        return phrase("%" PRId64, as_signed(record, bits));
    return phrase("%" PRIu64, bits);
}

Phrase format_element_name(const LabRecord *record, uint64_t index) {
    uint64_t columns = (uint64_t)record->columns;
    if (columns == 0)
        return phrase("%s[%" PRIu64 "]", record->name, index);
    return phrase("%s[%" PRIu64 "][%" PRIu64 "]", record->name, index / columns, index % columns);
}

int values_compare(const LabRecord *record, uint64_t one, uint64_t other) {
    if (values_are_equal(record, one, other))
        return 0;
    if (record->value_kind == LAB_FLOAT) {
        double second = value_as_double(record, other);
        return value_as_double(record, one) < second || isnan(second) ? -1 : 1;
    }
    if (record->value_kind == LAB_UNSIGNED)
        return one < other ? -1 : 1;
    return as_signed(record, one) < as_signed(record, other) ? -1 : 1;
}

static int by_value(const void *one, const void *other, void *context) {
    return values_compare(context, value_at(context, one, 0), value_at(context, other, 0));
}

// With a relative tolerance below 1, the range of right values rises with the expected one. So if
// any pairing of two groups is right, the sorted one is.
static uint8_t *with_groups_sorted(const CaseArray *array, const uint8_t *values) {
    LabRecord record = array->record;
    uint8_t *sorted = alloc_zeroed(case_array_size(array) + 1, 1);
    memcpy(sorted, values, case_array_size(array));
    for (int64_t group = 0; group < record.groups; group++)
        qsort_r(sorted + (size_t)array->starts[group] * record.element_size,
                (size_t)(array->starts[group + 1] - array->starts[group]), record.element_size,
                by_value, &record);
    return sorted;
}

// The index before sorting of the value that is now at `index`.
static uint64_t unsorted_index(const CaseArray *array, const uint8_t *unsorted, uint64_t index,
                               uint64_t bits) {
    for (int64_t group = 0; group < array->record.groups; group++) {
        uint64_t start = (uint64_t)array->starts[group], end = (uint64_t)array->starts[group + 1];
        for (uint64_t cursor = start; start <= index && index < end && cursor < end; cursor++)
            if (value_at(&array->record, unsorted, cursor) == bits)
                return cursor;
    }
    return index;
}

// The error as a multiple of what is allowed; 0 where that means nothing.
static double times_allowed(const LabRecord *record, uint64_t expected, uint64_t actual) {
    if (tolerance_is_exact(record->tolerance) || value_is_unwritten(record, actual))
        return 0;
    double wanted = value_as_double(record, expected),
           error = fabs(value_as_double(record, actual) - wanted);
    return isfinite(error) ? error / tolerance_allowed(record->tolerance, wanted) : 0;
}

static Mismatch compare_values(const LabRecord *record, const uint8_t *expected,
                               const uint8_t *actual, uint64_t count) {
    Mismatch found = {0};
    double worst = 0;
    bool is_identical = count == 0 || memcmp(expected, actual, count * record->element_size) == 0;
    for (uint64_t i = is_identical ? 0 : count; i-- > 0;) {
        uint64_t wanted = value_at(record, expected, i), given = value_at(record, actual, i);
        if (value_is_right(record, wanted, given))
            continue;
        found.index = found.memory_index = i;
        found.wrong_count++;
        double times = times_allowed(record, wanted, given);
        if (times >= worst) {
            worst = times;
            found.worst_index = i;
            found.worst_expected = wanted;
            found.worst_actual = given;
        }
    }
    found.first_row = found.index - smaller(found.index, MISMATCH_ROWS / 2);
    found.row_count = smaller(MISMATCH_ROWS, count - found.first_row);
    for (uint64_t row = 0; row < found.row_count; row++) {
        found.expected[row] = value_at(record, expected, found.first_row + row);
        found.actual[row] = value_at(record, actual, found.first_row + row);
    }
    return found;
}

static Mismatch compare_output(const CaseArray *array, const uint8_t *result) {
    if (array->record.groups == 0)
        return compare_values(&array->record, array->output, result,
                              (uint64_t)array->record.judged);
    uint8_t *expected = with_groups_sorted(array, array->output);
    uint8_t *actual = with_groups_sorted(array, result);
    Mismatch found =
        compare_values(&array->record, expected, actual, (uint64_t)array->record.judged);
    found.memory_index =
        unsorted_index(array, result, found.index, found.actual[found.index - found.first_row]);
    free(expected);
    free(actual);
    return found;
}

static Mismatch compare_array(const CaseArray *array, const TestArray *actual_array) {
    if (actual_array->was_freed)
        return (Mismatch){.kind = MISMATCH_FREED};
    Mismatch found = array->output
                         ? compare_output(array, actual_array->result)
                         : compare_values(&array->record, array->input, actual_array->result,
                                          (uint64_t)array->record.value);
    if (found.wrong_count > 0)
        found.kind = array->output ? MISMATCH_OUTPUT : MISMATCH_INPUT;
    return found;
}

// A wrong array is reported before a wrong return value, because it shows where the error is.
Mismatch compare_results(const CaseData *data, const TestIo *test_io) {
    assert(test_io->array_count == data->arrays.count);
    assert(test_io->number_count >= data->answers.count);
    Mismatch input_mismatch = {0};
    for (size_t i = 0; i < data->arrays.count; i++) {
        Mismatch found = compare_array(&data->arrays.items[i], &test_io->arrays[i]);
        found.which = i;
        if (found.kind == MISMATCH_OUTPUT || found.kind == MISMATCH_FREED)
            return found;
        input_mismatch = input_mismatch.kind ? input_mismatch : found;
    }
    for (size_t i = 0; i < data->answers.count; i++) {
        const TestNumber *given = &test_io->numbers[i];
        int64_t expected = data->answers.items[i].value;
        LabRecord record = answer_record(data, i);
        if (!given->is_given ||
            !value_is_right(&record, (uint64_t)expected, (uint64_t)given->value))
            return (Mismatch){MISMATCH_ANSWER, i, .row_count = given->is_given,
                              .expected = {(uint64_t)expected}, .actual = {(uint64_t)given->value}};
    }
    return input_mismatch;
}

bool mismatch_is_near(const CaseData *data, const Mismatch *mismatch) {
    const double rounding = 1e-4;
    if ((mismatch->kind != MISMATCH_OUTPUT && mismatch->kind != MISMATCH_ANSWER) ||
        mismatch->row_count == 0)
        return false;
    LabRecord record = mismatch->kind == MISMATCH_ANSWER
                           ? answer_record(data, mismatch->which)
                           : data->arrays.items[mismatch->which].record;
    record.tolerance = (LabTolerance){.absolute = rounding, .relative = rounding};
    uint64_t row = mismatch->index - mismatch->first_row;
    return record.value_kind == LAB_FLOAT &&
           value_is_right(&record, mismatch->expected[row], mismatch->actual[row]);
}
