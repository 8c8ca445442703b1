// One case by itself, for a student who wants its printed output and its reel.
#include "grader/feedback/feedback.h"
#include "grader/grade/grade.h"
#include "tracer/report/report.h"

#include <stdlib.h>

static void print_run(const Exam *exam, size_t index, const Printer *printer) {
    char *output = attempt_output(&exam->bench, &exam->problems[index]);
    bool is_open = *output && !text_ends_with(output, "\n");
    print(printer, INK_PLAIN, "%s%s", output, is_open ? "\n" : "");
    free(output);
    const Attempt *attempt = &exam->attempts[index];
    Reel *reel = attempt_reel(&exam->bench, &exam->problems[index]);
    if (reel && !attempt->loss && !attempt->errors)
        report_print_summary(printer->out, reel);
    reel_free(reel);
}

static bool tell(const Exam *exam, size_t index, FILE *out, Error *error) {
    const Attempt *attempt = &exam->attempts[index];
    Lesson lesson = {printer_begin(out, NULL), .moment.in_case = NO_CASE, .has_output = true};
    print_run(exam, index, &lesson.printer);
    if (attempt->loss)
        lesson_of_failure(exam, index, &lesson);
    else if (attempt->errors)
        lesson_of_errors(exam, index, &lesson);
    else
        print(&lesson.printer, INK_GREEN, "The case %s is right.\n",
              exam_case_words(exam, index).text);
    lesson_show(&lesson, index, "%s", "");
    char *view = lesson_keep_reel(exam, &lesson.moment, error);
    bool is_kept = view != NULL;
    if (view)
        print(&lesson.printer, INK_PLAIN, "\nSee it: %s\n", view);
    free(view);
    text_free(&lesson.moment.options);
    blamed_line_free(&lesson.blamed);
    return is_kept;
}

bool grade_one_case(const Lab *lab, const GradeRequest *request, const LabCase *chosen, FILE *out,
                    bool *is_right, Error *error) {
    size_t index = (size_t)(chosen - lab->cases.items);
    Exam exam;
    bool is_done = exam_open(&exam, lab, request, true, error);
    if (is_done && exam.void_loss) {
        Printer printer = printer_begin(out, NULL);
        print(&printer, INK_PLAIN, "%s", text_string(&exam.submission.why));
    } else if (is_done) {
        is_done = exam_run_case(&exam, index, error) && tell(&exam, index, out, error);
    }
    *is_right = !exam.void_loss && !exam.attempts[index].loss && !exam.attempts[index].errors;
    exam_close(&exam);
    return is_done;
}
