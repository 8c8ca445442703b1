// The formats that are JSON. docs/grading.md describes ours; the others are their platforms'.
#include "grader/results/results.h"

#include "grader/lab/personal.h"
#include "grader/lab/rubric.h"
#include "tracer/base/text.h"
#include "tracer/base/utf8.h"
#include "tracer/base/version.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { JSON_FORMAT_VERSION = 1, DIGITS = 10 };

static json_t *text(const char *string) {
    char *clean = utf8_repair(string ? string : "", string ? strlen(string) : 0);
    json_t *value = json_string(clean);
    free(clean);
    return value;
}

static json_t *text_and_free(char *string) {
    json_t *value = text(string);
    free(string);
    return value;
}

// JSON has no infinity.
static json_t *number(double value) {
    const double largest = 1e15;
    value = fmin(value, largest);
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

static void dump_json(FILE *out, json_t *value, size_t layout) {
    json_dumpf(value, out, layout | JSON_REAL_PRECISION(DIGITS));
    fputc('\n', out);
    json_decref(value);
}

static json_t *list_marks(const Grade *grade, json_t *(*describe)(const Grade *, const Mark *)) {
    json_t *list = json_array();
    for (size_t i = 0; i < grade->lab->criteria.count; i++)
        json_array_append_new(list, describe(grade, &grade->marks[i]));
    return list;
}

static json_t *mark_json(const Grade *grade, const Mark *mark) {
    const Criterion *criterion = mark->criterion;
    json_t *object = json_pack("{so ss so so sb ss so so}", "name", text(criterion->name), "kind",
                               CRITERION_KIND_NAMES[criterion->kind], "score",
                               mark->is_pending ? json_null() : number(mark->score), "max_score",
                               number(criterion->points), "hidden", mark_is_hidden(grade, mark),
                               "cause", deduction_name(mark->deduction), "summary",
                               text(mark->summary), "feedback", text(mark_feedback(grade, mark)));
    if (criterion_is_measured(criterion))
        json_object_update_new(
            object,
            json_pack("{so so so}", "figure", mark->has_figure ? number(mark->figure) : json_null(),
                      "full", number(criterion->full), "zero", number(criterion->zero)));
    if (criterion->is_bonus)
        json_object_set_new(object, "bonus", json_true());
    if (mark->is_pending)
        json_object_set_new(object, "pending", json_true());
    if (criterion->has_reference)
        json_object_set_new(object, "reference", number(criterion->reference));
    if (mark->blamed.file)
        json_object_set_new(object, "location",
                            json_pack("{so sI so}", "file", text(mark->blamed.file), "line",
                                      (json_int_t)mark->blamed.line, "text",
                                      text(mark->blamed.text)));
    return object;
}

static json_t *cases_json(const Grade *grade) {
    json_t *list = json_array();
    for (size_t i = 0; i < grade->lab->cases.count; i++) {
        const LabCase *spec = &grade->lab->cases.items[i];
        CaseVerdict verdict = grade->verdicts[i];
        json_t *errors = json_array();
        for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
            if (verdict.errors >> kind & 1)
                json_array_append_new(errors, json_string(finding_kind_name(kind)));
        json_array_append_new(list,
                              json_pack("{so sb sb ss so}", "name", text(spec->name), "hidden",
                                        spec->is_hidden, "right", !verdict.deduction, "cause",
                                        deduction_name(verdict.deduction), "errors", errors));
    }
    return list;
}

static json_t *ranking_json(const Grade *grade) {
    const Ranking *ranking = &grade->ranking;
    return json_pack("{ss so so so}", "count", grade->lab->leaderboard.count, "figure",
                     ranking->obstacle ? json_null() : number((double)ranking->figure), "nickname",
                     text(ranking->nickname.text), "reason", text(ranking->obstacle));
}

json_t *results_json(const Grade *grade) {
    const Lab *lab = grade->lab;
    json_t *result =
        json_pack("{si so so so ss so so so so so ss so so so}", "format", JSON_FORMAT_VERSION,
                  "lab", text(lab->name), "title", text(lab->title), "file", text(grade->file),
                  "version", WARPREEL_VERSION, "compiler", text(grade->compiler), "score",
                  number(grade->score), "max_score", number(lab_points(lab)), "criteria",
                  list_marks(grade, mark_json), "cases", cases_json(grade), "cause",
                  deduction_name(grade->deduction), "view", text(grade->kept.view), "page",
                  text(grade->kept.page), "feedback", text_and_free(results_text(grade)));
    if (lab_is_personal(lab))
        json_object_set_new(result, "starter_of", text(grade->owner));
    if (results_pending_points(grade) > 0)
        json_object_set_new(result, "pending_points", number(results_pending_points(grade)));
    if (lab->leaderboard.count)
        json_object_set_new(result, "leaderboard", ranking_json(grade));
    return result;
}

// A figure is ranked only if it earned its points. Otherwise a wrong answer could lead the board.
static bool is_ranked(const Mark *mark) {
    return mark->has_figure && mark->deduction != DEDUCTION_NEEDS_CORRECT && !mark->is_capped;
}

// The platforms know a bonus as points out of 0.
static json_t *platform_points(const Mark *mark) {
    return number(mark->criterion->is_bonus ? 0 : mark->criterion->points);
}

static json_t *pending_test(const Mark *mark) {
    return json_pack("{so so}", "name",
                     text_and_free(text_format("%s (pending)", mark->criterion->name)), "output",
                     text(mark->summary));
}

static json_t *gradescope_test(const Grade *grade, const Mark *mark) {
    if (mark->is_pending)
        return pending_test(mark);
    return json_pack("{so so so ss so ss ss}", "name", text(mark->criterion->name), "score",
                     number(mark->score), "max_score", platform_points(mark), "status",
                     mark->deduction ? "failed" : "passed", "output",
                     text_and_free(results_text_of_mark(grade, mark)), "output_format", "text",
                     "visibility", mark_is_hidden(grade, mark) ? "after_published" : "visible");
}

static json_t *gradescope_leaderboard(const Grade *grade) {
    if (grade->lab->leaderboard.count)
        return grade->ranking.obstacle
                   ? json_array()
                   : json_pack("[{ss so ss}]", "name", ranking_heading(grade->lab).text, "value",
                               number((double)grade->ranking.figure), "order", "asc");
    json_t *board = json_pack("[{ss so}]", "name", "Score", "value", number(grade->score));
    for (size_t i = 0; i < grade->lab->criteria.count; i++) {
        const Mark *mark = &grade->marks[i];
        if (!is_ranked(mark) || mark_is_hidden(grade, mark))
            continue;
        json_t *entry = json_pack("{so so}", "name", text(mark->criterion->name), "value",
                                  number(mark->figure));
        if (criterion_lower_is_better(mark->criterion))
            json_object_set_new(entry, "order", json_string("asc"));
        json_array_append_new(board, entry);
    }
    return board;
}

static char *how_to_view(const Grade *grade) {
    return text_format(
        "%s%s%s was compiled with %s.%s%s%s%s%s",
        grade->numbers_warning ? grade->numbers_warning : "", grade->numbers_warning ? " " : "",
        grade->file, grade->compiler, results_pending_text(grade).text,
        results_ranking_text(grade, false).text, grade->deduction ? " Run `warpreel grade " : "",
        grade->deduction ? grade->lab->name : "",
        grade->deduction ? " FILE` on your own machine to see a failure in the viewer." : "");
}

static json_t *gradescope(const Grade *grade) {
    return json_pack("{so so ss ss ss so so}", "score", number(grade->score), "output",
                     text_and_free(how_to_view(grade)), "output_format", "text", "visibility",
                     "visible", "stdout_visibility", "hidden", "tests",
                     list_marks(grade, gradescope_test), "leaderboard",
                     gradescope_leaderboard(grade));
}

// Autolab shows what is printed, and reads the last line.
static json_t *autolab(FILE *out, const Grade *grade) {
    json_t *scores = json_object(), *board = json_pack("[o]", number(grade->score));
    for (size_t i = 0; i < grade->lab->criteria.count; i++) {
        const Mark *mark = &grade->marks[i];
        if (!mark->is_pending)
            json_object_set_new(scores, mark->criterion->name, number(mark->score));
        if (criterion_is_measured(mark->criterion) && !grade->lab->leaderboard.count)
            json_array_append_new(board, is_ranked(mark) ? number(mark->figure) : json_string("-"));
    }
    if (grade->lab->leaderboard.count)
        json_array_append_new(board, grade->ranking.obstacle
                                         ? json_string("-")
                                         : number((double)grade->ranking.figure));
    results_print_text(out, grade);
    return json_pack("{so so}", "scores", scores, "scoreboard", board);
}

static json_t *prairielearn_test(const Grade *grade, const Mark *mark) {
    if (mark->is_pending)
        return pending_test(mark);
    return json_pack("{so so so so so}", "name", text(mark->criterion->name), "description",
                     text(mark->summary), "points", number(mark->score), "max_points",
                     platform_points(mark), "output",
                     text_and_free(results_text_of_mark(grade, mark)));
}

// PrairieLearn does not count an attempt that is not "gradable", such as a compile error.
static json_t *prairielearn(const Grade *grade) {
    bool is_gradable = grade->deduction != DEDUCTION_UNREADABLE &&
                       grade->deduction != DEDUCTION_WRONG_STARTER &&
                       grade->deduction != DEDUCTION_COMPILE_ERROR;
    json_t *result = json_pack(
        "{sb so so so so}", "gradable", is_gradable, "score",
        number(fmin(1, grade->score / (lab_points(grade->lab) - lab_manual_points(grade->lab)))),
        "message", text_and_free(how_to_view(grade)), "output", text(grade->rejection_text),
        "tests", list_marks(grade, prairielearn_test));
    if (!is_gradable)
        json_object_set_new(result, "format_errors",
                            json_pack("[o]", text(deduction_description(grade->deduction))));
    return result;
}

static void print_json(FILE *out, const Grade *grade) {
    dump_json(out, results_json(grade), JSON_INDENT(1));
}

static void print_gradescope(FILE *out, const Grade *grade) {
    dump_json(out, gradescope(grade), JSON_INDENT(1));
}

static void print_autolab(FILE *out, const Grade *grade) {
    dump_json(out, autolab(out, grade), JSON_COMPACT);
}

static void print_prairielearn(FILE *out, const Grade *grade) {
    dump_json(out, prairielearn(grade), JSON_INDENT(1));
}

const ResultFormatInfo RESULT_FORMATS[RESULT_FORMAT_COUNT] = {
    [RESULT_TEXT] = {"text", false, results_print_text},
    [RESULT_JSON] = {"json", false, print_json},
    [RESULT_JUNIT] = {"junit", false, results_print_junit},
    [RESULT_GRADESCOPE] = {"gradescope", true, print_gradescope},
    [RESULT_AUTOLAB] = {"autolab", true, print_autolab},
    [RESULT_PRAIRIELEARN] = {"prairielearn", true, print_prairielearn},
};
