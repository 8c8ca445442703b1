// Explains a wrong value: expected beside actual, with the inputs.
#include "grader/feedback/feedback.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMN = 12, MAX_INPUTS = 3 };

typedef struct {
    double error, allowed;
    bool is_known; // false with no tolerance, and for a NaN, an infinity or a missing write
} Distance;

static Distance distance_of(const LabRecord *record, uint64_t expected, uint64_t actual) {
    if (tolerance_is_exact(record->tolerance) || value_is_unwritten(record, actual))
        return (Distance){0};
    double wanted = value_as_double(record, expected),
           error = fabs(value_as_double(record, actual) - wanted);
    return (Distance){error, tolerance_allowed(record->tolerance, wanted), isfinite(error)};
}

// A float can take 15 characters, and a double 24.
static int column_width(const LabRecord *record) {
    enum { FLOAT_COLUMN = 15, DOUBLE_COLUMN = 24 };
    if (tolerance_is_exact(record->tolerance))
        return COLUMN;
    return record->element_size == sizeof(float) ? FLOAT_COLUMN : DOUBLE_COLUMN;
}

static void print_distance(const LabRecord *record, uint64_t expected, uint64_t actual,
                           const Printer *printer) {
    Distance distance = distance_of(record, expected, actual);
    if (distance.is_known)
        print(printer, STYLE_PLAIN, " %9.3g %9.3g", distance.error, distance.allowed);
    else if (!tolerance_is_exact(record->tolerance))
        print(printer, STYLE_PLAIN, " %9s %9s", "-", "-");
}

static void explain_tolerance(const LabRecord *record, const char *subject, uint64_t expected,
                              uint64_t actual, const Printer *printer) {
    if (tolerance_is_exact(record->tolerance))
        return;
    Distance distance = distance_of(record, expected, actual);
    Phrase rule = phrase("The tolerance is %g + %g * |expected|.", record->tolerance.absolute,
                         record->tolerance.relative);
    if (distance.is_known)
        print_paragraph(printer, 2, "%s %s is off by %.3g, where %.3g is allowed.", rule.text,
                        subject, distance.error, distance.allowed);
    else
        print_paragraph(printer, 2, "%s It does not cover a NaN, an infinity or a missing write.",
                        rule.text);
}

// Prints, for each input that is as long as the output, its value at an index or else its name.
static void print_inputs(const CaseData *data, const CaseArray *array, const uint64_t *index,
                         const Printer *printer) {
    size_t shown = 0;
    for (size_t i = 0; array->output && !array->starts && i < data->arrays.count; i++) {
        const CaseArray *other = &data->arrays.items[i];
        const LabRecord *record = &other->record;
        if (other->input && record->value == array->record.value && !array->record.columns &&
            shown++ < MAX_INPUTS)
            print(printer, STYLE_PLAIN, " %*s", column_width(&array->record),
                  index ? format_element_value(record, value_at(record, other->input, *index)).text
                        : record->name);
    }
    print(printer, STYLE_PLAIN, "%s", shown ? "" : " ");
}

static void print_table(const CaseData *data, const Mismatch *mismatch, const Printer *printer) {
    assert(mismatch->row_count <= MISMATCH_ROWS);
    const CaseArray *array = &data->arrays.items[mismatch->which];
    const LabRecord *record = &array->record;
    int column = column_width(record);
    int width =
        (int)strlen(format_element_name(record, mismatch->first_row + mismatch->row_count).text);
    print(printer, STYLE_PLAIN, "\n    %*s", width, "");
    print_inputs(data, array, NULL, printer);
    print(printer, STYLE_PLAIN, " %*s %*s%s\n", column, array->output ? "expected" : "before",
          column, array->output ? "yours" : "after",
          tolerance_is_exact(record->tolerance) ? "" : "     error   allowed");
    for (uint64_t row = 0; row < mismatch->row_count; row++) {
        uint64_t index = mismatch->first_row + row, actual = mismatch->actual[row];
        bool is_right = value_is_right(record, mismatch->expected[row], actual);
        print(printer, STYLE_PLAIN, "    %-*s", width, format_element_name(record, index).text);
        print_inputs(data, array, &index, printer);
        print(printer, STYLE_PLAIN, " %*s %*s", column,
              format_element_value(record, mismatch->expected[row]).text, column,
              !is_right && value_is_unwritten(record, actual)
                  ? "unwritten"
                  : format_element_value(record, actual).text);
        print_distance(record, mismatch->expected[row], actual, printer);
        print(printer, STYLE_PLAIN, "%s\n",
              index == mismatch->index ? "  <- first wrong"
              : is_right               ? ""
                                       : "  <-");
    }
    print(printer, STYLE_PLAIN, "\n");
}

static void explain_answer(const CaseData *data, const Mismatch *mismatch, Feedback *feedback) {
    const char *name = data->answers.items[mismatch->which].name;
    if (mismatch->row_count == 0) {
        print_paragraph(&feedback->printer, 2, "The lab's driver received no value for \"%s\".",
                        name);
        return;
    }
    LabRecord record = answer_record(data, mismatch->which);
    print_paragraph(&feedback->printer, 2,
                    "Your function returned %s for \"%s\", and it should be %s.",
                    format_element_value(&record, mismatch->actual[0]).text, name,
                    format_element_value(&record, mismatch->expected[0]).text);
    explain_tolerance(&record, "Your value", mismatch->expected[0], mismatch->actual[0],
                      &feedback->printer);
}

void feedback_explain_mismatch(const GradingRun *grading, size_t index, Feedback *feedback) {
    const CaseData *data = &grading->case_data[index];
    const Mismatch *mismatch = &grading->results[index].mismatch;
    if (mismatch->kind == MISMATCH_ANSWER) {
        explain_answer(data, mismatch, feedback);
        return;
    }
    const LabRecord *record = &data->arrays.items[mismatch->which].record;
    if (mismatch->kind == MISMATCH_FREED) {
        print_paragraph(&feedback->printer, 2,
                        "The array %s was freed, by cudaFree or cudaDeviceReset. It belongs to the "
                        "caller. Free only what you allocate.",
                        record->name);
        return;
    }
    Phrase share = phrase("%s of the %s values", format_count(mismatch->wrong_count).text,
                          format_count((uint64_t)record->judged).text);
    print_paragraph(&feedback->printer, 2, "%s of %s %s %s.%s",
                    record->judged == 1 ? "The one value" : share.text, record->name,
                    mismatch->wrong_count == 1 ? "is" : "are",
                    mismatch->kind == MISMATCH_INPUT ? "changed" : "wrong",
                    record->groups
                        ? " Each group is shown sorted, because any order within a group is right."
                        : "");
    Phrase worst = phrase("%s%s%s", mismatch->wrong_count > 1 ? "The furthest outside it, " : "",
                          format_element_name(record, mismatch->worst_index).text,
                          mismatch->wrong_count > 1 ? "," : "");
    explain_tolerance(record, worst.text, mismatch->worst_expected, mismatch->worst_actual,
                      &feedback->printer);
    print_table(data, mismatch, &feedback->printer);
    feedback_explain_writer(grading, index,
                            format_element_name(record, mismatch->memory_index).text, feedback);
}
