// One case by itself, for a student who wants its printed output and its reel.
#include "grader/feedback/feedback.h"
#include "grader/grade/grade.h"
#include "tracer/report/report.h"

#include <stdlib.h>

static void print_run(const GradingRun *grading, size_t index, const Printer *printer) {
    char *output = case_run_output(&grading->fixture, &grading->case_data[index]);
    bool lacks_newline = *output && !text_ends_with(output, "\n");
    print(printer, STYLE_PLAIN, "%s%s", output, lacks_newline ? "\n" : "");
    free(output);
    const CaseResult *result = &grading->results[index];
    Reel *reel = case_run_reel(&grading->fixture, &grading->case_data[index]);
    if (reel && !result->deduction && !result->errors)
        report_print_summary(printer->out, reel);
    reel_free(reel);
}

static bool print_case_result(const GradingRun *grading, size_t index, FILE *out, Error *error) {
    const CaseResult *result = &grading->results[index];
    Feedback feedback = {printer_begin(out, NULL), .view.case_index = NO_CASE, .has_output = true};
    char *warning = grade_warn_of_numbers(grading);
    if (warning)
        print_paragraph(&feedback.printer, 0, "%s", warning);
    free(warning);
    print_run(grading, index, &feedback.printer);
    if (result->deduction)
        feedback_explain_failure(grading, index, &feedback);
    else if (result->errors)
        feedback_explain_errors(grading, index, &feedback);
    else
        print(&feedback.printer, STYLE_GREEN, "The case %s is right.\n",
              grading_describe_case(grading, index).text);
    feedback_set_view(&feedback, index, "%s", "");
    KeptCase kept = {0};
    bool is_kept = feedback_keep_case(grading, &feedback.view, &kept, error);
    if (is_kept)
        print(&feedback.printer, STYLE_PLAIN, "\n");
    kept_case_print(&feedback.printer, &kept, "See it");
    kept_case_free(&kept);
    view_target_free(&feedback.view);
    blamed_line_free(&feedback.blamed);
    return is_kept;
}

bool grade_one_case(const Lab *lab, const GradeRequest *request, const LabCase *chosen, FILE *out,
                    CaseOutcome *outcome, Error *error) {
    size_t index = (size_t)(chosen - lab->cases.items);
    GradingRun grading;
    bool is_done = grading_open(&grading, lab, request, !request->omits_printf, error);
    if (is_done && grading.rejection) {
        Printer printer = printer_begin(out, NULL);
        print(&printer, STYLE_PLAIN, "%s", text_string(&grading.submission.why));
    } else if (is_done) {
        is_done = grading_run_case(&grading, index, (CaseRunOptions){0}, error) &&
                  print_case_result(&grading, index, out, error);
    }
    outcome->has_reel = is_done && !grading.rejection;
    outcome->is_right =
        !grading.rejection && !grading.results[index].deduction && !grading.results[index].errors;
    grading_close(&grading);
    return is_done;
}
