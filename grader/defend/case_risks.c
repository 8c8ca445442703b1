// Warns of cases that a wrong answer can pass: one that is pasted in, far off, or NaN.
#include "grader/defend/defend.h"
#include "tracer/base/bounds.h"

#include <math.h>

static const double LOOSE_ERROR = 0.1; // relative; far more than even 16-bit floats need

static bool can_be_pasted(const CaseData *data) {
    uint64_t values = data->answers.count;
    for (size_t i = 0; i < data->arrays.count; i++)
        values += data->arrays.items[i].output ? (uint64_t)data->arrays.items[i].record.value : 0;
    return data->spec->ranges.count == 0 && values <= LIMIT_PASTED_ELEMENTS;
}

static void check_pasting(const Lab *lab, const CaseData *case_data, StringList *warnings) {
    for (size_t i = 0; i < lab->cases.count; i++)
        if (lab_measures_case(lab, i) && !lab->cases.items[i].is_hidden &&
            can_be_pasted(&case_data[i]))
            strings_print(warnings,
                          "The case \"%s\" has a fixed size and a short answer, which can be "
                          "pasted in at no cost. Give its size as a range, [LOW, HIGH], and "
                          "grade with a private seed.",
                          lab->cases.items[i].name);
}

// Whether an output that is not all zeros would be right if it were.
static bool accepts_zeros(const CaseArray *array) {
    const LabRecord *record = &array->record;
    bool has_value = false;
    for (int64_t i = 0; !tolerance_is_exact(record->tolerance) && i < record->judged; i++) {
        uint64_t expected = value_at(record, array->output, (uint64_t)i);
        if (!value_is_right(record, expected, 0))
            return false;
        has_value |= value_as_double(record, expected) != 0;
    }
    return has_value;
}

// The check for host computing hides values as tiny floats, so it is blind in such a case too.
static void check_tolerance(const CaseData *data, StringList *warnings) {
    for (size_t i = 0; i < data->arrays.count; i++)
        if (accepts_zeros(&data->arrays.items[i]))
            strings_print(warnings,
                          "In the case \"%s\", zeros are within the tolerance of all of %s. Lower "
                          "\"absolute\".",
                          data->spec->name, data->arrays.items[i].record.name);
}

static bool is_loose(LabTolerance tolerance, double expected) {
    return tolerance_allowed(tolerance, expected) >= LOOSE_ERROR * fabs(expected);
}

// Returns the name of the first output or answer of which every value may be far off, or NULL. One
// that may be all zeros has its own warning.
static const char *find_loose(const CaseData *data) {
    for (size_t i = 0; i < data->arrays.count; i++) {
        const CaseArray *array = &data->arrays.items[i];
        const LabRecord *record = &array->record;
        bool is_all = array->output && !tolerance_is_exact(record->tolerance), has_value = false;
        for (int64_t j = 0; is_all && j < record->judged; j++) {
            double expected = value_as_double(record, value_at(record, array->output, (uint64_t)j));
            is_all = is_loose(record->tolerance, expected);
            has_value |= expected != 0;
        }
        if (is_all && has_value && !accepts_zeros(array))
            return record->name;
    }
    for (size_t i = 0; i < data->answers.count; i++) {
        const NamedNumber *answer = &data->answers.items[i];
        if (answer->is_real && answer->real != 0 && is_loose(data->tolerance, answer->real))
            return answer->name;
    }
    return NULL;
}

static void check_looseness(const Lab *lab, const CaseData *case_data, StringList *warnings) {
    for (size_t i = 0; i < lab->cases.count; i++) {
        const char *name = find_loose(&case_data[i]);
        if (name) {
            strings_print(warnings,
                          "In the case \"%s\", all of %s may be off by %g%% and still be within "
                          "the tolerance. Rounding is far smaller, so lower \"relative\" or "
                          "\"absolute\".",
                          lab->cases.items[i].name, name, 100 * LOOSE_ERROR);
            return;
        }
    }
}

static bool is_nan(const LabRecord *record, uint64_t bits) {
    return record->value_kind == LAB_FLOAT && isnan(value_as_double(record, bits));
}

// Returns the name of the first output or answer that should hold a NaN, or NULL.
static const char *find_nan(const CaseData *data) {
    for (size_t i = 0; i < data->arrays.count; i++) {
        const CaseArray *array = &data->arrays.items[i];
        for (int64_t j = 0; array->output && j < array->record.judged; j++)
            if (is_nan(&array->record, value_at(&array->record, array->output, (uint64_t)j)))
                return array->record.name;
    }
    for (size_t i = 0; i < data->answers.count; i++)
        if (data->answers.items[i].is_real && isnan(data->answers.items[i].real))
            return data->answers.items[i].name;
    return NULL;
}

static void check_nans(const CaseData *data, StringList *warnings) {
    const char *name = find_nan(data);
    if (name)
        strings_print(warnings,
                      "In the case \"%s\", NaN is expected in %s, and any NaN matches it. Unless "
                      "that is meant, correct " LAB_CASES ".",
                      data->spec->name, name);
}

void defend_read_cases(const Lab *lab, const CaseData *case_data, StringList *warnings) {
    check_pasting(lab, case_data, warnings);
    check_looseness(lab, case_data, warnings);
    for (size_t i = 0; i < lab->cases.count; i++) {
        check_tolerance(&case_data[i], warnings);
        check_nans(&case_data[i], warnings);
    }
}
