// Keeps a case for the student to look at: its reel, and beside it a page for a browser.
#include "grader/feedback/feedback.h"

#include "tracer/base/file.h"
#include "tracer/base/utf8.h"
#include "tracer/reel/contents.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Cases are marked without whole arrays, so one whose reel is kept runs again, unless it is slow.
static Reel *reel_with_contents(const GradingRun *grading, size_t index) {
    const CaseData *data = &grading->case_data[index];
    Deduction deduction = grading->results[index].deduction;
    Reel *reel = case_run_reel(&grading->fixture, data), *again = NULL;
    CaseResult result;
    Error ignored;
    if (reel && !reel_has_contents(reel) && !grading_hides_case(grading, index) &&
        !deduction_is_overrun(deduction) &&
        case_run(&grading->fixture, data,
                 (CaseRunOptions){.recorded = grading->request->recorded, .keeps_contents = true},
                 &result, &ignored) &&
        result.deduction == deduction)
        again = case_run_reel(&grading->fixture, data);
    if (again)
        reel_free(reel);
    return again ? again : reel;
}

// The seed is left out, since it may be private.
static void add_command(const GradingRun *grading, size_t index, Reel *reel) {
    const GradeRequest *request = grading->request;
    const char *file = grading->submission.file;
    const char *words[] = {"grade",
                           request->lab_word && !request->is_untrusted ? request->lab_word
                                                                       : grading->lab->name,
                           request->is_untrusted ? file_base_name(file) : request->file,
                           "--case",
                           grading->lab->cases.items[index].name,
                           request->compiler == COMPILER_NVCC ? "--compiler=nvcc" : NULL,
                           grading->allows_printf ? NULL : "--no-printf"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i])
            *LIST_ADD(reel->command) = utf8_repair(words[i], strlen(words[i]));
}

static char *format_command(const char *name, const char *reel, const StringList *options) {
    Text command = {0};
    text_print(&command, "warpreel %s", name);
    text_add_shell_word(&command, reel);
    for (size_t i = 0; i < options->count; i++)
        text_add_shell_word(&command, options->items[i]);
    return text_take(&command);
}

static char *page_beside(const char *reel) {
    assert(text_ends_with(reel, ".reel"));
    return text_format("%.*s.html", (int)(strlen(reel) - strlen(".reel")), reel);
}

static void keep_page(const GradeRequest *request, const ViewTarget *view, const Reel *reel,
                      KeptCase *kept) {
    char *path = page_beside(request->reel_path);
    Error error;
    if (request->write_page(reel, file_base_name(request->reel_name), &view->options, path, &error))
        kept->page = page_beside(request->reel_name);
    else
        kept->page_error = alloc_string(error.message);
    free(path);
}

bool feedback_keep_case(const GradingRun *grading, const ViewTarget *view, KeptCase *kept,
                        Error *error) {
    const GradeRequest *request = grading->request;
    assert(view->case_index < grading->lab->cases.count);
    assert(request->reel_path && request->reel_name);
    Reel *reel = reel_with_contents(grading, view->case_index);
    if (!reel)
        return error_set(error, "the case left no recording");
    add_command(grading, view->case_index, reel);
    bool is_kept = reel_write(reel, request->reel_path, error);
    if (is_kept)
        kept->view = format_command("view", request->reel_name, &view->options);
    if (is_kept && view->inspect_options.count > 0)
        kept->inspect = format_command("inspect", request->reel_name, &view->inspect_options);
    if (is_kept && request->write_page)
        keep_page(request, view, reel, kept);
    reel_free(reel);
    return is_kept;
}

void kept_case_print(const Printer *printer, const KeptCase *kept, const char *invitation) {
    if (kept->inspect)
        print(printer, STYLE_PLAIN, "Follow the wrong value back: %s\n", kept->inspect);
    if (kept->view)
        print(printer, STYLE_PLAIN, "%s: %s\n", invitation, kept->view);
    if (kept->page)
        print(printer, STYLE_PLAIN, "Or open this file in a browser: %s\n", kept->page);
    if (kept->page_error)
        print(printer, STYLE_FAINT, "There is no page for a browser: %s\n", kept->page_error);
}

void kept_case_free(KeptCase *kept) {
    free(kept->view);
    free(kept->inspect);
    free(kept->page);
    free(kept->page_error);
}
