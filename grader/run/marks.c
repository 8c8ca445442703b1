#include "grader/run/marks.h"

#include "grader/lab/formula.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static const char NO_KERNEL_YET[] = "only cases that need no kernel are right so far";

// Rounds down to hundredths, so that a nearly full score is never shown as full.
static double partial_score(double points, double share) {
    assert(share >= 0 && share <= 1);
    const double hundred = 100, rounding_error = 1e-7;
    return share >= 1 ? points : floor(points * share * hundred + rounding_error) / hundred;
}

Phrase format_figure(double figure) {
    if (isinf(figure))
        return phrase("infinitely many");
    if (figure >= 100)
        return format_count((uint64_t)fmin(figure + 0.5, (double)INT64_MAX));
    return phrase("%.3g", figure);
}

double marks_figure(const GradingRun *grading, const Criterion *criterion, size_t index) {
    const CaseMetrics *metrics = &grading->results[index].metrics;
    const NamedNumbers *numbers = &grading->case_data[index].numbers;
    double count = 0, per = 0;
    Error ignored; // case_data_generate has checked the formulas
    metrics_evaluate(metrics, numbers, criterion->count, &count, &ignored);
    metrics_evaluate(metrics, numbers, criterion->per, &per, &ignored);
    // What did nothing at all must not look perfect.
    if (count == 0 && per == 0 && grading->lab->format > 1)
        return criterion_lower_is_better(criterion) ? INFINITY : 0;
    return formula_quotient(count, per) / criterion_scale(criterion);
}

static bool is_worse(const Criterion *criterion, double one, double other) {
    return criterion_lower_is_better(criterion) ? one > other : one < other;
}

static size_t worst_case(const GradingRun *grading, const Criterion *criterion) {
    assert(criterion->cases.count > 0);
    assert(criterion->kind != CRITERION_GROWTH || criterion->cases.count == 2);
    size_t worst = criterion->cases.items[0];
    for (size_t i = 1; i < criterion->cases.count; i++) {
        size_t index = criterion->cases.items[i];
        if (criterion->kind == CRITERION_GROWTH ||
            is_worse(criterion, marks_figure(grading, criterion, index),
                     marks_figure(grading, criterion, worst)))
            worst = index;
    }
    return worst;
}

// The smallest case that failed, or that has errors; a public one if possible. Searches all cases
// if `criterion` is NULL.
static size_t smallest_case(const GradingRun *grading, const Criterion *criterion,
                            bool wants_errors) {
    size_t hidden = NO_CASE;
    for (size_t rank = 0; rank < grading->lab->cases.count; rank++) {
        size_t index = grading->by_size[rank];
        const CaseResult *result = &grading->results[index];
        if ((criterion && !criterion_has_case(criterion, index)) ||
            !(wants_errors ? result->first_error != DEDUCTION_NONE
                           : result->deduction != DEDUCTION_NONE))
            continue;
        if (!grading->request->is_untrusted || !grading->lab->cases.items[index].is_hidden)
            return index;
        hidden = hidden == NO_CASE ? index : hidden;
    }
    return hidden;
}

size_t marks_case_to_explain(const GradingRun *grading, const Mark *mark) {
    const Criterion *criterion = mark->criterion;
    if (mark->deduction == DEDUCTION_NEEDS_CORRECT) {
        size_t own =
            criterion->kind == CRITERION_SOUND ? smallest_case(grading, criterion, false) : NO_CASE;
        return own != NO_CASE ? own : smallest_case(grading, NULL, false);
    }
    if (criterion_is_measured(criterion))
        return worst_case(grading, criterion);
    return smallest_case(grading, criterion, criterion->kind == CRITERION_SOUND);
}

static size_t count_right(const GradingRun *grading, const Criterion *criterion) {
    size_t count = 0;
    for (size_t i = 0; i < criterion->cases.count; i++)
        count += grading->results[criterion->cases.items[i]].deduction == DEDUCTION_NONE;
    return count;
}

// Doing nothing is the right answer to an empty case, but that alone must earn no points.
static bool has_done_something(const GradingRun *grading) {
    for (size_t i = 0; i < grading->lab->cases.count; i++) {
        const CaseResult *result = &grading->results[i];
        if (result->deduction == DEDUCTION_NONE && result->metrics.counters.work > 0)
            return true;
    }
    return false;
}

static double right_share(const GradingRun *grading, const Criterion *criterion) {
    double right = has_done_something(grading) ? (double)count_right(grading, criterion) : 0;
    return right / (double)criterion->cases.count;
}

static double mark_correct(const GradingRun *grading, Mark *mark) {
    size_t right = count_right(grading, mark->criterion), count = mark->criterion->cases.count;
    size_t failed = smallest_case(grading, mark->criterion, false);
    double share = right_share(grading, mark->criterion);
    mark->deduction =
        failed == NO_CASE ? DEDUCTION_NEEDS_CORRECT : grading->results[failed].deduction;
    if (right > 0 && share == 0)
        mark->summary = alloc_string(NO_KERNEL_YET);
    else
        mark->summary = text_format("%zu of %s right", right, format_plural(count, "case").text);
    return share;
}

static double mark_sound(const GradingRun *grading, Mark *mark) {
    size_t faulty = smallest_case(grading, mark->criterion, true);
    double share = faulty == NO_CASE ? right_share(grading, mark->criterion) : 0;
    mark->deduction =
        faulty == NO_CASE ? DEDUCTION_NEEDS_CORRECT : grading->results[faulty].first_error;
    size_t failed = smallest_case(grading, mark->criterion, false);
    size_t count = mark->criterion->cases.count;
    if (faulty != NO_CASE)
        mark->summary = alloc_string(deduction_description(mark->deduction));
    else if (failed != NO_CASE)
        mark->summary = text_format(
            "%s; %zu of %s right", deduction_description(grading->results[failed].deduction),
            count_right(grading, mark->criterion), format_plural(count, "case").text);
    else
        mark->summary = alloc_string(share < 1 ? NO_KERNEL_YET : "no error found in any case");
    return share;
}

static double measure(const GradingRun *grading, const Criterion *criterion) {
    double figure = marks_figure(grading, criterion, worst_case(grading, criterion));
    if (criterion->kind != CRITERION_GROWTH)
        return figure;
    double before = marks_figure(grading, criterion, criterion->cases.items[0]);
    if (grading->lab->format > 1 && (isinf(figure) || (before == 0 && figure == 0)))
        return criterion_lower_is_better(criterion) ? INFINITY : 0;
    return before == figure ? 1 : formula_quotient(figure, before);
}

static char *describe_figure(const Mark *mark) {
    const Criterion *criterion = mark->criterion;
    const char *bound = criterion_bound_text(criterion);
    Phrase figure = format_figure(mark->figure), target = format_figure(criterion->full);
    if (criterion->kind == CRITERION_GROWTH)
        return text_format("%s: grows %sx; the target is %s %sx", criterion->unit, figure.text,
                           bound, target.text);
    return text_format("%s %s; the target is %s %s", figure.text, criterion->unit, bound,
                       target.text);
}

static double mark_count(const GradingRun *grading, Mark *mark) {
    const Criterion *criterion = mark->criterion;
    mark->has_figure = count_right(grading, criterion) == criterion->cases.count;
    mark->figure = mark->has_figure ? measure(grading, criterion) : 0;
    if (smallest_case(grading, NULL, false) != NO_CASE) {
        mark->deduction = DEDUCTION_NEEDS_CORRECT;
        mark->summary = alloc_string("not scored until every case is right");
        return 0;
    }
    mark->deduction = DEDUCTION_INEFFICIENT;
    mark->summary = describe_figure(mark);
    assert(criterion->full != criterion->zero);
    double share = (mark->figure - criterion->zero) / (criterion->full - criterion->zero);
    return fmin(1, fmax(0, share));
}

// A single thread has no bank conflicts and no divergence. So a rubric can scale such a mark by the
// score of another criterion.
static double apply_prerequisite(const Mark *prerequisite, double prerequisite_share, Mark *mark,
                                 double share) {
    if (prerequisite_share < 1 && share >= 1) {
        free(mark->summary);
        mark->summary =
            text_format("target met, but these points are limited by your score for \"%s\"",
                        prerequisite->criterion->name);
        mark->is_capped = true;
    }
    return share * prerequisite_share;
}

void marks_compute(const GradingRun *grading, Mark *marks) {
    size_t count = grading->lab->criteria.count;
    double *shares = alloc_zeroed(count, sizeof *shares);
    for (size_t i = 0; i < count; i++) {
        const Criterion *criterion = &grading->lab->criteria.items[i];
        Mark *mark = &marks[i];
        if (criterion->kind == CRITERION_MANUAL) {
            *mark = (Mark){criterion, .is_pending = true,
                           .summary = alloc_string("pending: a person will mark this")};
            continue;
        }
        *mark = (Mark){criterion, .deduction = grading->rejection};
        if (grading->rejection)
            mark->summary =
                text_format("no points, because of %s", deduction_description(grading->rejection));
        else if (criterion_is_measured(criterion))
            shares[i] = mark_count(grading, mark);
        else
            shares[i] =
                (criterion->kind == CRITERION_SOUND ? mark_sound : mark_correct)(grading, mark);
        assert(!criterion->has_prerequisite || criterion->prerequisite < i);
        if (criterion->has_prerequisite)
            shares[i] = apply_prerequisite(&marks[criterion->prerequisite],
                                           shares[criterion->prerequisite], mark, shares[i]);
        mark->score = partial_score(criterion->points, shares[i]);
        mark->deduction = shares[i] >= 1 ? DEDUCTION_NONE : mark->deduction;
    }
    free(shares);
}
