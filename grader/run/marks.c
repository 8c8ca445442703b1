#include "grader/run/marks.h"

#include "grader/lab/formula.h"

#include <math.h>
#include <stdlib.h>

// Scores are cut to hundredths, so that nearly full is never shown as full.
static double share_of(double points, double share) {
    const double hundred = 100, rounding_error = 1e-7;
    return share >= 1 ? points : floor(points * share * hundred + rounding_error) / hundred;
}

Phrase figure_words(double figure) {
    if (isinf(figure))
        return phrase("infinitely many");
    if (figure >= 100)
        return count_words((uint64_t)fmin(figure + 0.5, (double)INT64_MAX));
    return phrase("%.3g", figure);
}

double marks_figure(const Exam *exam, const Criterion *criterion, size_t index) {
    const Tally *tally = &exam->attempts[index].tally;
    const Numbers *numbers = &exam->problems[index].numbers;
    double count = 0, per = 0;
    Error ignored; // the formulas were checked as the problems were made
    tally_formula(tally, numbers, criterion->count, &count, &ignored);
    tally_formula(tally, numbers, criterion->per, &per, &ignored);
    return formula_quotient(count, per);
}

static bool is_worse(const Criterion *criterion, double one, double other) {
    return criterion_wants_less(criterion) ? one > other : one < other;
}

static size_t worst_case(const Exam *exam, const Criterion *criterion) {
    size_t worst = criterion->cases.items[0];
    for (size_t i = 1; i < criterion->cases.count; i++) {
        size_t index = criterion->cases.items[i];
        if (criterion->kind == CRITERION_GROWTH ||
            is_worse(criterion, marks_figure(exam, criterion, index),
                     marks_figure(exam, criterion, worst)))
            worst = index;
    }
    return worst;
}

// With no criterion, among all cases.
static size_t smallest_case(const Exam *exam, const Criterion *criterion, bool wants_errors) {
    size_t hidden = NO_CASE;
    for (size_t place = 0; place < exam->lab->cases.count; place++) {
        size_t index = exam->by_size[place];
        const Attempt *attempt = &exam->attempts[index];
        if ((criterion && !criterion_has_case(criterion, index)) ||
            !(wants_errors ? attempt->errors != 0 : attempt->loss != LOSS_NONE))
            continue;
        if (!exam_hides(exam, index))
            return index;
        hidden = hidden == NO_CASE ? index : hidden;
    }
    return hidden;
}

size_t marks_telling_case(const Exam *exam, const Mark *mark) {
    const Criterion *criterion = mark->criterion;
    if (mark->loss == LOSS_NEEDS_CORRECT)
        return smallest_case(exam, NULL, false);
    if (criterion_counts(criterion))
        return worst_case(exam, criterion);
    return smallest_case(exam, criterion, criterion->kind == CRITERION_SOUND);
}

static size_t count_right(const Exam *exam, const Criterion *criterion) {
    size_t count = 0;
    for (size_t i = 0; i < criterion->cases.count; i++)
        count += exam->attempts[criterion->cases.items[i]].loss == LOSS_NONE;
    return count;
}

// Doing nothing is the right answer to an empty case, but no work to be paid for.
static bool has_done_something(const Exam *exam) {
    for (size_t i = 0; i < exam->lab->cases.count; i++) {
        const Attempt *attempt = &exam->attempts[i];
        if (attempt->loss == LOSS_NONE && attempt->tally.counters.work > 0)
            return true;
    }
    return false;
}

static double right_share(const Exam *exam, const Criterion *criterion) {
    double right = has_done_something(exam) ? (double)count_right(exam, criterion) : 0;
    return right / (double)criterion->cases.count;
}

static double mark_correct(const Exam *exam, Mark *mark) {
    size_t right = count_right(exam, mark->criterion), count = mark->criterion->cases.count;
    size_t failed = smallest_case(exam, mark->criterion, false);
    double share = right_share(exam, mark->criterion);
    mark->loss = failed == NO_CASE ? LOSS_NEEDS_CORRECT : exam->attempts[failed].loss;
    if (right > 0 && share == 0)
        mark->summary = alloc_string("no case is right yet that needs a kernel");
    else
        mark->summary = text_format("%zu of %s right", right, plural_words(count, "case").text);
    return share;
}

static double mark_sound(const Exam *exam, Mark *mark) {
    size_t faulty = smallest_case(exam, mark->criterion, true);
    double share = faulty == NO_CASE ? right_share(exam, mark->criterion) : 0;
    mark->loss = faulty == NO_CASE ? LOSS_NEEDS_CORRECT : exam->attempts[faulty].first_error;
    if (faulty != NO_CASE)
        mark->summary = alloc_string(loss_words(mark->loss));
    else
        mark->summary = alloc_string(share < 1 ? "none found, but only right cases count"
                                               : "no error found in any case");
    return share;
}

static double measure(const Exam *exam, const Criterion *criterion) {
    double figure = marks_figure(exam, criterion, worst_case(exam, criterion));
    if (criterion->kind != CRITERION_GROWTH)
        return figure;
    double before = marks_figure(exam, criterion, criterion->cases.items[0]);
    return before == figure ? 1 : formula_quotient(figure, before);
}

static char *describe_figure(const Mark *mark) {
    const Criterion *criterion = mark->criterion;
    const char *bound = criterion_bound_words(criterion);
    Phrase figure = figure_words(mark->figure), target = figure_words(criterion->full);
    if (criterion->kind == CRITERION_GROWTH)
        return text_format("%s: grows %sx; the target is %s %sx", criterion->unit, figure.text,
                           bound, target.text);
    return text_format("%s %s; the target is %s %s", figure.text, criterion->unit, bound,
                       target.text);
}

static double mark_count(const Exam *exam, Mark *mark) {
    const Criterion *criterion = mark->criterion;
    mark->has_figure = count_right(exam, criterion) == criterion->cases.count;
    mark->figure = mark->has_figure ? measure(exam, criterion) : 0;
    if (smallest_case(exam, NULL, false) != NO_CASE) {
        mark->loss = LOSS_NEEDS_CORRECT;
        mark->summary = alloc_string("counts once every case is right");
        return 0;
    }
    mark->loss = LOSS_INEFFICIENT;
    mark->summary = describe_figure(mark);
    double share = (mark->figure - criterion->zero) / (criterion->full - criterion->zero);
    return fmin(1, fmax(0, share));
}

// One thread has no conflicts and no divergence, so such marks can be made to wait for another.
static double apply_need(const Mark *needed, double needed_share, Mark *mark, double share) {
    if (needed_share < 1 && share >= 1) {
        free(mark->summary);
        mark->summary =
            text_format("met, but counts only as far as \"%s\" does", needed->criterion->name);
        mark->waits = true;
    }
    return share * needed_share;
}

void marks_give(const Exam *exam, Mark *marks) {
    size_t count = exam->lab->criteria.count;
    double *shares = alloc_zeroed(count, sizeof *shares);
    for (size_t i = 0; i < count; i++) {
        const Criterion *criterion = &exam->lab->criteria.items[i];
        Mark *mark = &marks[i];
        *mark = (Mark){criterion, .loss = exam->void_loss};
        if (exam->void_loss)
            mark->summary = text_format("nothing, for %s", loss_words(exam->void_loss));
        else if (criterion_counts(criterion))
            shares[i] = mark_count(exam, mark);
        else
            shares[i] =
                (criterion->kind == CRITERION_SOUND ? mark_sound : mark_correct)(exam, mark);
        if (criterion->has_need)
            shares[i] =
                apply_need(&marks[criterion->need], shares[criterion->need], mark, shares[i]);
        mark->score = share_of(criterion->points, shares[i]);
        mark->loss = shares[i] >= 1 ? LOSS_NONE : mark->loss;
    }
    free(shares);
}
