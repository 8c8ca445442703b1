// Grades one submission: builds it, runs the cases, computes the marks, and explains each deduction
// once.
#include "grader/grade/grade.h"

#include "grader/run/public_run.h"
#include "tracer/base/utf8.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const GradingRun *grading;
    Grade *grade;
    bool *is_explained;    // by case
    ViewTarget first_view; // from the first feedback that has one
    char *text;
    size_t size;
    Feedback feedback; // the one being written, into `text`
} FeedbackWriter;

static void begin_feedback(FeedbackWriter *writer) {
    FILE *out = alloc_or_exit(open_memstream(&writer->text, &writer->size));
    writer->feedback = (Feedback){{.out = out}, .view.case_index = NO_CASE};
}

// Returns the text, or NULL if nothing was written.
static char *end_feedback(FeedbackWriter *writer, Deduction deduction) {
    fclose(writer->feedback.printer.out);
    if (writer->first_view.case_index == NO_CASE) {
        view_target_free(&writer->first_view);
        writer->first_view = writer->feedback.view;
    } else {
        view_target_free(&writer->feedback.view);
    }
    char *text = writer->size > 0 ? utf8_repair(writer->text, writer->size) : NULL;
    free(writer->text);
    if (text && !writer->grade->deduction)
        writer->grade->deduction = deduction;
    return text;
}

static void explain_rejection(FeedbackWriter *writer) {
    const GradingRun *grading = writer->grading;
    begin_feedback(writer);
    if (grading->rejection_case == NO_CASE)
        print(&writer->feedback.printer, STYLE_PLAIN, "%s", text_string(&grading->submission.why));
    else
        feedback_explain_failure(grading, grading->rejection_case, &writer->feedback);
    writer->grade->marks[0].blamed = writer->feedback.blamed;
    writer->grade->rejection_text = end_feedback(writer, grading->rejection);
}

// Whether the criterion is a further step on the figure of its prerequisite, which was missed too.
static bool is_later_step(const Grade *grade, const Criterion *criterion) {
    if (!criterion->has_prerequisite)
        return false;
    const Mark *before = &grade->marks[criterion->prerequisite];
    const Criterion *other = before->criterion;
    return before->deduction == DEDUCTION_INEFFICIENT && criterion->kind == CRITERION_TOTAL &&
           other->kind == CRITERION_TOTAL && strcmp(criterion->count, other->count) == 0 &&
           other->cases.count == 1 && criterion->cases.count == 1 &&
           criterion_has_case(other, criterion->cases.items[0]);
}

// Each case is explained only once. The explanation of a failure includes its findings.
static void explain_mark(FeedbackWriter *writer, Mark *mark) {
    const GradingRun *grading = writer->grading;
    size_t index = marks_case_to_explain(grading, mark);
    bool is_about_findings =
        mark->criterion->kind == CRITERION_SOUND && mark->deduction != DEDUCTION_NEEDS_CORRECT;
    if (index == NO_CASE || mark->is_capped || is_later_step(writer->grade, mark->criterion) ||
        (mark->deduction != DEDUCTION_INEFFICIENT && writer->is_explained[index]))
        return;
    Deduction deduction = mark->deduction == DEDUCTION_NEEDS_CORRECT
                              ? grading->results[index].deduction
                              : mark->deduction;
    begin_feedback(writer);
    if (mark->deduction == DEDUCTION_INEFFICIENT)
        feedback_explain_cost(grading, mark, index, &writer->feedback);
    else
        (is_about_findings ? feedback_explain_errors : feedback_explain_failure)(grading, index,
                                                                                 &writer->feedback);
    writer->is_explained[index] |= mark->deduction != DEDUCTION_INEFFICIENT && !is_about_findings;
    if (*mark->criterion->advice && mark->deduction != DEDUCTION_NEEDS_CORRECT)
        print_paragraph(&writer->feedback.printer, 2, "%s", mark->criterion->advice);
    mark->blamed = writer->feedback.blamed;
    mark->feedback = end_feedback(writer, deduction);
}

static void write_feedback(const GradingRun *grading, Grade *grade) {
    const Lab *lab = grading->lab;
    FeedbackWriter writer = {grading, grade, alloc_zeroed(lab->cases.count, sizeof(bool)),
                             .first_view.case_index = NO_CASE};
    if (grading->rejection)
        explain_rejection(&writer);
    for (size_t i = 0; !grading->rejection && i < lab->criteria.count; i++)
        if (grade->marks[i].deduction)
            explain_mark(&writer, &grade->marks[i]);
    Error error;
    if (writer.first_view.case_index != NO_CASE && grading->request->reel_path &&
        !feedback_keep_case(grading, &writer.first_view, &grade->kept, &error))
        grade->note = text_format("There is no reel to view: %s.", error.message);
    else if (grading->submission.mentions_printf && writer.first_view.case_index != NO_CASE)
        grade->note =
            text_format("printf in kernels is turned off during grading. To see its output, add "
                        "--case '%s'.",
                        lab->cases.items[writer.first_view.case_index].name);
    view_target_free(&writer.first_view);
    free(writer.is_explained);
}

char *grade_warn_of_numbers(const GradingRun *grading) {
    const char *missing = grading->submission.missing_numbers.text;
    for (size_t i = 0; *missing && i < grading->lab->cases.count; i++)
        if (grading->results[i].deduction == DEDUCTION_WRONG_OUTPUT)
            return text_format("The file lacks %s, from your starter. The right answers depend on "
                               "your starter's numbers, so put them back first.",
                               missing);
    return NULL;
}

static void compute_scores(const GradingRun *grading, Grade *grade) {
    const Lab *lab = grading->lab;
    const char *compiler = grading->submission.program.compiler;
    bool is_nvcc = grading->request->compiler == COMPILER_NVCC;
    grade->compiler = alloc_string(compiler ? compiler : is_nvcc ? "nvcc" : "clang");
    grade->file = alloc_string(grading->submission.file);
    grade->owner = grading->submission.owner ? alloc_string(grading->submission.owner) : NULL;
    grade->numbers_warning = grade_warn_of_numbers(grading);
    marks_compute(grading, grade->marks);
    for (size_t i = 0; i < lab->criteria.count; i++)
        grade->score += grade->marks[i].score;
    const double million = 1e6; // so that 33.33 + 33.33 is 66.66
    grade->score = round(grade->score * million) / million;
    for (size_t i = 0; i < lab->cases.count; i++)
        grade->verdicts[i] =
            (CaseVerdict){grading->rejection ? grading->rejection : grading->results[i].deduction,
                          grading->results[i].errors,
                          !grading->rejection && mismatch_is_near(&grading->case_data[i],
                                                                  &grading->results[i].mismatch)};
}

static Grade grade_new(const Lab *lab) {
    return (Grade){lab, .marks = alloc_zeroed(lab->criteria.count, sizeof(Mark)),
                   .verdicts = alloc_zeroed(lab->cases.count, sizeof(CaseVerdict))};
}

static void take_public_text(char **text, const char *public) {
    free(*text);
    *text = text_format(
        "  Marks come from private inputs. These details are from the public ones.\n%s", public);
}

static void take_public_feedback(Grade *grade, Grade *public) {
    if (public->rejection_text)
        take_public_text(&grade->rejection_text, public->rejection_text);
    for (size_t i = 0; i < grade->lab->criteria.count; i++) {
        if (public->marks[i].feedback)
            take_public_text(&grade->marks[i].feedback, public->marks[i].feedback);
        blamed_line_free(&grade->marks[i].blamed);
        grade->marks[i].blamed = public->marks[i].blamed;
        public->marks[i].blamed = (BlamedLine){0};
    }
    assert(!grade->kept.view && !grade->note);
    grade->kept = public->kept;
    grade->note = public->note;
    public->kept = (KeptCase){0};
    public->note = NULL;
}

// Values, sizes, printed output and reels would give private inputs away. So the details of a loss
// come from a run on the inputs that students have, wherever that loses marks for the same cause.
static bool explain_with_public_inputs(GradingRun *grading, Grade *grade, Error *error) {
    Deduction rejection = grading->rejection;
    if (!public_run(grading, grade->marks, error))
        return false;
    if (grading->rejection != rejection)
        return true;
    Grade public = grade_new(grade->lab);
    compute_scores(grading, &public);
    for (size_t i = 0; i < grade->lab->criteria.count; i++)
        if (public.marks[i].deduction != grade->marks[i].deduction || grade->marks[i].is_capped)
    public.marks[i].deduction = DEDUCTION_NONE;
    write_feedback(grading, &public);
    take_public_feedback(grade, &public);
    grade_free(&public);
    return true;
}

bool grade_file(const Lab *lab, const GradeRequest *request, Grade *grade, Error *error) {
    *grade = grade_new(lab);
    GradingRun grading;
    bool is_graded = grading_open(&grading, lab, request, false, error);
    grading.has_private_inputs =
        request->is_untrusted && strcmp(grading_seed(&grading), lab->public_seed) != 0;
    is_graded = is_graded && grading_run_cases(&grading, NULL, error);
    if (is_graded) {
        compute_scores(&grading, grade);
        if (lab->leaderboard.count)
            grade->ranking = ranking_compute(&grading);
        write_feedback(&grading, grade);
        if (grading.has_private_inputs && !grading.submission.deduction && !grade_is_perfect(grade))
            is_graded = explain_with_public_inputs(&grading, grade, error);
    }
    grading_close(&grading);
    return is_graded;
}

bool grade_check_isolation(const Lab *lab, const char *others, bool is_required, Error *error) {
    char *solution = lab_solution_path(lab);
    const char *secrets[4] = {lab->folder}, **next = secrets + 1;
    if (path_is_file(solution))
        *next++ = solution;
    *next = others;
    char *weakness = sandbox_weakness(secrets);
    bool refuses = weakness && is_required;
    if (refuses)
        error_set(error, "%s\nTo grade someone else's code anyway, add --weak-isolation.",
                  weakness);
    else if (weakness)
        fprintf(stderr, "warpreel: note: %s\n", weakness);
    free(solution);
    free(weakness);
    return !refuses;
}

static bool has_all_points(const Grade *grade, bool counts_bonus) {
    for (size_t i = 0; i < grade->lab->criteria.count; i++) {
        const Mark *mark = &grade->marks[i];
        if (!mark->is_pending && (counts_bonus || !mark->criterion->is_bonus) &&
            mark->score < mark->criterion->points)
            return false;
    }
    return true;
}

bool grade_is_full(const Grade *grade) {
    return has_all_points(grade, false);
}

bool grade_is_perfect(const Grade *grade) {
    return has_all_points(grade, true);
}

void grade_free(Grade *grade) {
    for (size_t i = 0; grade->marks && i < grade->lab->criteria.count; i++) {
        free(grade->marks[i].summary);
        free(grade->marks[i].feedback);
        blamed_line_free(&grade->marks[i].blamed);
    }
    free(grade->marks);
    free(grade->verdicts);
    free(grade->file);
    free(grade->owner);
    free(grade->numbers_warning);
    free(grade->compiler);
    free(grade->rejection_text);
    kept_case_free(&grade->kept);
    free(grade->note);
}
