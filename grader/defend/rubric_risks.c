// Warns of criteria that can be gamed, from what the rubric says. Each warning says what to use.
#include "grader/defend/defend.h"
#include "grader/lab/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Lists of counters, which single spaces separate.
static const char OF_EVERY_ROUTE[] = "moved_bytes read_bytes written_bytes";
static const char OF_TIME[] = "time kernel_time elapsed_time busy_time";
static const char OF_CLASHES[] =
    "bank_conflicts global_collisions shared_collisions divergent_branches";

static const double HUGE_COUNT = 1e18;

typedef struct {
    int format;
    StringList names;
} CounterNames;

static bool note_counter(void *context, const char *name, double *value) {
    CounterNames *counters = context;
    if (metrics_has_name(name, counters->format))
        strings_add(&counters->names, name);
    *value = 1;
    return true;
}

// The caller frees the list.
static StringList counters_in(const Lab *lab, const char *formula) {
    CounterNames counters = {.format = lab->format};
    double value = 0;
    Error ignored;
    formula_value(formula, (FormulaNames){note_counter, &counters}, &value, &ignored);
    return counters.names;
}

static bool counts_any(const Lab *lab, const Criterion *criterion, const char *list) {
    StringList counters = counters_in(lab, criterion->count), names = {0};
    strings_split(&names, list);
    bool is_found = false;
    for (size_t i = 0; i < counters.count; i++)
        is_found |= strings_contain(&names, counters.items[i]);
    strings_free(&counters);
    strings_free(&names);
    return is_found;
}

static bool has_counter(const Lab *lab, const char *formula) {
    StringList counters = counters_in(lab, formula);
    bool is_found = counters.count > 0;
    strings_free(&counters);
    return is_found;
}

static bool is_ratio(const Lab *lab, const Criterion *criterion) {
    return has_counter(lab, criterion->per) || !metrics_only_rises(criterion->count);
}

// Whether a criterion takes points away for a large amount of one of these counters.
static bool has_cost_on(const Lab *lab, const char *list) {
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Criterion *criterion = &lab->criteria.items[i];
        if (criterion_is_measured(criterion) && criterion->points > 0 && !criterion->is_bonus &&
            criterion_lower_is_better(criterion) && !is_ratio(lab, criterion) &&
            counts_any(lab, criterion, list))
            return true;
    }
    return false;
}

static bool suits_one_thread(const Lab *lab, const Criterion *criterion) {
    return !criterion->has_prerequisite && criterion_lower_is_better(criterion) &&
           counts_any(lab, criterion, OF_CLASHES);
}

static bool suits_idle_threads(const Lab *lab, const Criterion *criterion) {
    return !criterion->has_prerequisite &&
           counts_any(lab, criterion, "lost_occupancy block_shared_bytes");
}

static bool is_growth(const Lab *lab, const Criterion *criterion) {
    (void)lab;
    return criterion->kind == CRITERION_GROWTH;
}

static bool rewards_more(const Lab *lab, const Criterion *criterion) {
    return !is_ratio(lab, criterion) && !criterion_lower_is_better(criterion);
}

static bool rewards_nothing(const Lab *lab, const Criterion *criterion) {
    return lab->format == 1 && criterion_lower_is_better(criterion) &&
           has_counter(lab, criterion->per);
}

static bool counts_one_route(const Lab *lab, const Criterion *criterion) {
    if (has_cost_on(lab, OF_TIME) || has_cost_on(lab, OF_EVERY_ROUTE) ||
        !criterion_lower_is_better(criterion))
        return false;
    StringList counters = counters_in(lab, criterion->count);
    bool is_found = false;
    for (size_t i = 0; i < counters.count; i++)
        is_found |= metrics_topic(counters.items[i]) == TOPIC_MEMORY ||
                    strcmp(counters.items[i], "copied_bytes") == 0;
    strings_free(&counters);
    return is_found;
}

static const struct {
    bool (*applies)(const Lab *, const Criterion *);
    const char *warning;
} RISKS[] = {
    {is_growth, "fixed busy work flattens a growth rate. Use a \"total\", such as time or "
                "moved_bytes per element."},
    {is_ratio, "useless work dilutes a ratio of counters. Use a \"total\", such as time or "
               "moved_bytes per element."},
    {rewards_more, "where more is better, useless work earns points. Use a \"total\" of the cost "
                   "that the technique saves."},
    {rewards_nothing, "0 divided by 0 counts as perfect, so an answer that avoids both counters "
                      "earns the points. With \"format\": 2, it earns nothing."},
    {suits_one_thread,
     "one thread has no conflicts, collisions or divergence. Add \"needs\", with the "
     "name of a criterion on time."},
    {suits_idle_threads, "idle threads fill an SM too, and a slow answer needs no shared memory. "
                         "Add \"needs\", with the name of a criterion on time."},
    {counts_one_route, "an answer avoids the count by moving its data another way, such as by "
                       "atomics, textures or copies. Add a \"total\" of time or moved_bytes."},
};

static void check_criteria(const Lab *lab, StringList *warnings) {
    for (size_t risk = 0; risk < COUNT_OF(RISKS); risk++) {
        Text names = {0};
        for (size_t i = 0; i < lab->criteria.count; i++) {
            const Criterion *criterion = &lab->criteria.items[i];
            if (criterion_is_measured(criterion) && criterion->points > 0 &&
                RISKS[risk].applies(lab, criterion))
                text_print(&names, "%s\"%s\"", names.length ? ", " : "", criterion->name);
        }
        if (names.length)
            strings_print(warnings, "%s: %s", text_string(&names), RISKS[risk].warning);
        text_free(&names);
    }
}

// Gives every counter the same value, and the case's numbers their own.
typedef struct {
    int format;
    const NamedNumbers *numbers;
    double level;
} EvenCounters;

static bool find_even(void *context, const char *name, double *value) {
    const EvenCounters *even = context;
    const NamedNumber *number = numbers_find(even->numbers, name);
    *value = number && !metrics_has_name(name, even->format) ? number_value(number) : even->level;
    return true;
}

// The criterion's figure in its worst case, if every counter were at this level.
static double figure_at(const Lab *lab, const CaseData *case_data, const Criterion *criterion,
                        double level) {
    double worst = 0;
    for (size_t i = 0; i < criterion->cases.count; i++) {
        EvenCounters even = {lab->format, &case_data[criterion->cases.items[i]].numbers, level};
        double count = 0, per = 0;
        Error ignored; // case_data_generate has checked the formulas
        formula_value(criterion->count, (FormulaNames){find_even, &even}, &count, &ignored);
        formula_value(criterion->per, (FormulaNames){find_even, &even}, &per, &ignored);
        worst = fmax(worst, formula_quotient(count, per) / criterion_scale(criterion));
    }
    return worst;
}

// Ratios, growth rates and criteria where more is better have warnings of their own. To ask only
// whether there is any clash is fair, since a good answer has none.
static void check_range(const Lab *lab, const CaseData *case_data, const Criterion *criterion,
                        StringList *warnings) {
    if (!criterion_is_measured(criterion) || criterion->points == 0 || is_growth(lab, criterion) ||
        is_ratio(lab, criterion) || !criterion_lower_is_better(criterion))
        return;
    double worst = figure_at(lab, case_data, criterion, HUGE_COUNT);
    if (worst == figure_at(lab, case_data, criterion, 1) && !counts_any(lab, criterion, OF_CLASHES))
        strings_print(warnings,
                      "\"%s\": the count is the same whether its counters are 1 or huge, so it "
                      "cannot tell answers apart. Count something that grows with the cost.",
                      criterion->name);
    else if (worst < criterion->zero)
        strings_print(warnings,
                      "\"%s\": the figure cannot pass %g, so the worst answer earns points. Lower "
                      "\"zero\", or take the cap out of \"count\".",
                      criterion->name, worst);
}

bool defend_check_divisors(const Lab *lab, const CaseData *case_data, Error *error) {
    const CaseMetrics nothing = {0};
    for (size_t i = 0; lab->format > 1 && i < lab->criteria.count; i++) {
        const Criterion *criterion = &lab->criteria.items[i];
        if (!criterion_is_measured(criterion) || has_counter(lab, criterion->per))
            continue;
        for (size_t j = 0; j < criterion->cases.count; j++) {
            const CaseData *data = &case_data[criterion->cases.items[j]];
            double per = 0;
            if (!metrics_evaluate(&nothing, &data->numbers, criterion->per, &per, error))
                return false;
            if (per == 0)
                return error_set(error,
                                 "%s/" LAB_RUBRIC
                                 ": criterion %zu (\"%s\"): \"per\" is 0 in the case "
                                 "\"%s\", so the count cannot be divided by it",
                                 lab->folder, i + 1, criterion->name, data->spec->name);
        }
    }
    return true;
}

void defend_read_rubric(const Lab *lab, const CaseData *case_data, Weaknesses *found) {
    check_criteria(lab, &found->warnings);
    if (!has_cost_on(lab, OF_TIME) && !has_cost_on(lab, "span"))
        strings_add(&found->warnings,
                    "No criterion counts time or span, so doing all the work in one thread or one "
                    "warp passes. Add a \"total\" of time, with a \"reference\".");
    for (size_t i = 0; i < lab->criteria.count; i++)
        check_range(lab, case_data, &lab->criteria.items[i], &found->warnings);
    defend_read_cases(lab, case_data, &found->warnings);
}
