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

static double as_double(const LabRecord *record, uint64_t bits) {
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
bool values_are_equal(const LabRecord *record, uint64_t one, uint64_t other) {
    if (one == other || record->value_kind != LAB_FLOAT)
        return one == other;
    double first = as_double(record, one), second = as_double(record, other);
    return first == second || (isnan(first) && isnan(second));
}

bool value_is_unwritten(const LabRecord *record, uint64_t bits) {
    uint64_t unwritten = 0;
    memset(&unwritten, TEST_UNWRITTEN_BYTE, record->element_size);
    return bits == unwritten && !record->has_input;
}

Phrase format_element_value(const LabRecord *record, uint64_t bits) {
    if (record->value_kind == LAB_FLOAT)
        return phrase("%.*g", record->element_size == sizeof(float) ? 9 : 17,
                      as_double(record, bits));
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

static int by_value(const void *one, const void *other, void *context) {
    const LabRecord *record = context;
    uint64_t first = value_at(record, one, 0), second = value_at(record, other, 0);
    if (values_are_equal(record, first, second))
        return 0;
    if (record->value_kind == LAB_UNSIGNED)
        return first < second ? -1 : 1;
    return as_signed(record, first) < as_signed(record, second) ? -1 : 1;
}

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

static Mismatch compare_values(const LabRecord *record, const uint8_t *expected,
                               const uint8_t *actual, uint64_t count) {
    Mismatch found = {0};
    bool is_identical = count == 0 || memcmp(expected, actual, count * record->element_size) == 0;
    for (uint64_t i = is_identical ? 0 : count; i-- > 0;) {
        if (!values_are_equal(record, value_at(record, expected, i), value_at(record, actual, i))) {
            found.index = found.memory_index = i;
            found.wrong_count++;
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
        if (!given->is_given || given->value != expected)
            return (Mismatch){MISMATCH_ANSWER, i, .row_count = given->is_given,
                              .expected = {(uint64_t)expected}, .actual = {(uint64_t)given->value}};
    }
    return input_mismatch;
}
