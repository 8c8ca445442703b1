// Explains a missed efficiency target: the figure, the line most to blame, and where to see it.
#include "grader/feedback/feedback.h"
#include "tracer/base/map.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The cost of one source line, over all launches.
typedef struct {
    ReelLocation location;
    CaseMetrics metrics;
    size_t launch;                // the recorded launch in which it ran most, or SIZE_MAX
    uint64_t launch_instructions; // its warp instructions there
} SourceLineCost;

typedef struct {
    Reel *reel;
    const NamedNumbers *numbers;
    CaseMetrics total;
    LIST(SourceLineCost) lines;
    Map by_line;
} CaseProfile;

static uint64_t key_of(const Reel *reel, ReelLocation location) {
    const char *path = reel->sources.items[location.source].path;
    return hash_bytes(location.line, path, strlen(path));
}

static SourceLineCost *line_cost_at(CaseProfile *costs, ReelLocation location) {
    uint64_t *known = map_insert(&costs->by_line, key_of(costs->reel, location));
    if (*known == 0) {
        *LIST_ADD(costs->lines) = (SourceLineCost){location, .launch = SIZE_MAX};
        *known = costs->lines.count;
    }
    return &costs->lines.items[*known - 1];
}

static void add_launch(CaseProfile *costs, size_t index) {
    const ReelLaunch *launch = &costs->reel->launches.items[index];
    const ReelProfile *profile = &costs->reel->profiles.items[launch->profile];
    for (size_t i = 0; i < profile->lines.count; i++) {
        const ReelLine *line = &profile->lines.items[i];
        if (line->location.source == REEL_NONE)
            continue;
        SourceLineCost *candidate = line_cost_at(costs, line->location);
        metrics_add_line(&candidate->metrics, profile, line);
        if (launch->blocks.count > 0 &&
            line->counters.warp_instructions > candidate->launch_instructions) {
            candidate->launch = index;
            candidate->launch_instructions = line->counters.warp_instructions;
        }
    }
    // A lab's driver may make the launch, and its text is not the student's.
    ReelLocation host = has_source_line(costs->reel, launch->host)
                            ? launch->host
                            : costs->reel->kernels.items[launch->kernel].location;
    if (host.source == REEL_NONE)
        return;
    CaseMetrics *metrics = &line_cost_at(costs, host)->metrics;
    metrics_add_launch_line(metrics, profile);
    metrics_add_resources(metrics, costs->reel, launch);
}

static void add_operation(CaseProfile *costs, const ReelOperation *operation) {
    if (operation->host.source == REEL_NONE)
        return;
    CaseMetrics *metrics = &line_cost_at(costs, operation->host)->metrics;
    metrics_add_operation(metrics, operation);
    metrics->launches += operation->kind == OPERATION_LAUNCH;
    metrics->elapsed_time = metrics->busy_time;
}

static CaseProfile case_profile_read(const GradingRun *grading, size_t index) {
    CaseProfile costs = {case_run_reel(&grading->fixture, &grading->case_data[index]),
                         &grading->case_data[index].numbers,
                         .total = grading->results[index].metrics};
    for (size_t i = 0; costs.reel && i < costs.reel->launches.count; i++)
        add_launch(&costs, i);
    for (size_t i = 0; costs.reel && i < costs.reel->operations.count; i++)
        add_operation(&costs, &costs.reel->operations.items[i]);
    return costs;
}

static void case_profile_free(CaseProfile *costs) {
    reel_free(costs->reel);
    free(costs->lines.items);
    map_free(&costs->by_line);
}

static double value_of(const CaseMetrics *metrics, const NamedNumbers *numbers,
                       const char *formula) {
    double value = 0;
    Error ignored;
    metrics_evaluate(metrics, numbers, formula, &value, &ignored);
    return value;
}

// The amount by which the line's count misses the target.
static double excess_of(const Criterion *criterion, const CaseProfile *costs,
                        const CaseMetrics *metrics) {
    double count = value_of(metrics, costs->numbers, criterion->count);
    double allowed = metrics_topic(criterion->per) == TOPIC_NONE
                         ? 0
                         : criterion->full * value_of(metrics, costs->numbers, criterion->per);
    double excess = criterion_lower_is_better(criterion) ? count - allowed : allowed - count;
    return metrics_topic(criterion->count) == TOPIC_TIMELINE ? fabs(excess) : excess;
}

// What the line adds to the case's figure.
static double contribution_of(const Criterion *criterion, const CaseProfile *costs,
                              const CaseMetrics *metrics) {
    return value_of(metrics, costs->numbers, criterion->count) / criterion_scale(criterion) /
           value_of(&costs->total, costs->numbers, criterion->per);
}

static double growth_of(const Criterion *criterion, const CaseProfile *larger,
                        const CaseProfile *smaller, const SourceLineCost *candidate) {
    const uint64_t *known = map_find(&smaller->by_line, key_of(larger->reel, candidate->location));
    double before =
        known ? contribution_of(criterion, smaller, &smaller->lines.items[*known - 1].metrics) : 0;
    return contribution_of(criterion, larger, &candidate->metrics) - before;
}

// Part of a count may belong to no line of the student's, so even the largest can be a trifle.
static bool has_share(const Criterion *criterion, const CaseProfile *costs,
                      const SourceLineCost *candidate) {
    const double least_share = 0.01;
    return metrics_topic(criterion->per) != TOPIC_NONE ||
           value_of(&candidate->metrics, costs->numbers, criterion->count) >=
               least_share * value_of(&costs->total, costs->numbers, criterion->count);
}

static const SourceLineCost *find_worst_line(const Criterion *criterion, const CaseProfile *costs,
                                             const CaseProfile *smaller) {
    const SourceLineCost *worst = NULL;
    double largest_excess = 0;
    for (size_t i = 0; i < costs->lines.count; i++) {
        const SourceLineCost *candidate = &costs->lines.items[i];
        double excess = smaller ? growth_of(criterion, costs, smaller, candidate)
                                : excess_of(criterion, costs, &candidate->metrics);
        if (excess > largest_excess && has_share(criterion, costs, candidate) &&
            has_source_line(costs->reel, candidate->location)) {
            worst = candidate;
            largest_excess = excess;
        }
    }
    return worst;
}

// The launch's first recorded block that runs the line; for TOPIC_MEMORY, that accesses memory
// there.
static const ReelPackedBlock *find_block(const Reel *reel, const SourceLineCost *worst,
                                         MetricTopic topic) {
    const ReelLaunch *launch = &reel->launches.items[worst->launch];
    const ReelSite *sites = reel->kernels.items[launch->kernel].sites.items;
    bool is_found = false;
    size_t slot = 0;
    for (; !is_found && slot < launch->blocks.count; slot++) {
        ReelBlock block = {0};
        Error ignored;
        size_t count =
            reel_unpack_block(reel, launch, slot, &block, &ignored) ? block.events.count : 0;
        for (size_t i = 0; !is_found && i < count; i++) {
            const ReelEvent *event = &block.events.items[i];
            is_found = sites[event->site].location.line == worst->location.line &&
                       (topic != TOPIC_MEMORY || event->space == SPACE_GLOBAL ||
                        event->space == SPACE_SHARED);
        }
        reel_block_clear(&block);
    }
    return is_found ? &launch->blocks.items[slot - 1] : NULL;
}

static void set_view(const Reel *reel, const SourceLineCost *worst, MetricTopic topic, size_t index,
                     Feedback *feedback) {
    static const char *const VIEWS[] = {
        [TOPIC_NONE] = "dataflow", [TOPIC_DATAFLOW] = "dataflow", [TOPIC_MEMORY] = "memory",
        [TOPIC_LANES] = "lanes",   [TOPIC_TIMELINE] = "timeline", [TOPIC_BOUND] = "time"};
    assert(topic < COUNT_OF(VIEWS) && VIEWS[topic]);
    bool is_in_kernel = worst && worst->launch != SIZE_MAX && topic != TOPIC_TIMELINE;
    const ReelPackedBlock *block = is_in_kernel ? find_block(reel, worst, topic) : NULL;
    if (block)
        feedback_set_view(feedback, index,
                          "--view %s --launch %zu --block %" PRIu64 " --line %" PRIu32,
                          VIEWS[topic], worst->launch, block->index, worst->location.line);
    else
        feedback_set_view(feedback, index, "--view %s", VIEWS[topic]);
}

static void print_figures(const GradingRun *grading, const Mark *mark, size_t index,
                          Feedback *feedback) {
    const Criterion *criterion = mark->criterion;
    const char *bound = criterion_bound_text(criterion);
    Phrase figure = format_figure(marks_figure(grading, criterion, index));
    Phrase full = format_figure(criterion->full), zero = format_figure(criterion->zero);
    size_t first = criterion->cases.items[0];
    if (criterion->kind == CRITERION_GROWTH)
        print_paragraph(&feedback->printer, 2,
                        "The case %s takes %s %s, and %s takes %s. That is a factor of %s. Full "
                        "marks need a factor of %s %s, and a factor of %s earns no points.",
                        grading_describe_case(grading, first).text,
                        format_figure(marks_figure(grading, criterion, first)).text,
                        criterion->unit, grading_describe_case(grading, index).text, figure.text,
                        format_figure(mark->figure).text, bound, full.text, zero.text);
    else
        print_paragraph(
            &feedback->printer, 2,
            "The case %s measures %s %s. Full marks need %s %s, and %s earns no points.",
            grading_describe_case(grading, index).text, figure.text, criterion->unit, bound,
            full.text, zero.text);
}

// How far a total is from the solution's, or else from its target.
static void print_distance(const Criterion *criterion, const Mark *mark, const CaseProfile *costs,
                           Feedback *feedback) {
    double count = value_of(&costs->total, costs->numbers, criterion->count);
    bool is_duration = metrics_is_duration(criterion->count);
    if (!isfinite(mark->figure) || mark->figure == 0)
        return;
    Phrase (*format)(uint64_t) = is_duration ? phrase_duration : format_count;
    if (criterion->has_reference)
        print_paragraph(&feedback->printer, 2, "Yours %s %s, and the solution about %s.",
                        is_duration ? "takes an estimated" : "counts", format((uint64_t)count).text,
                        format((uint64_t)(count / mark->figure)).text);
    else if (criterion->full > 0)
        print_paragraph(&feedback->printer, 2, "That is %s times the target.",
                        format_figure(mark->figure / criterion->full).text);
}

static void print_worst_line(const Criterion *criterion, const CaseProfile *costs,
                             const SourceLineCost *worst, Feedback *feedback) {
    double count = value_of(&worst->metrics, costs->numbers, criterion->count);
    double per = value_of(&worst->metrics, costs->numbers, criterion->per);
    double total = value_of(&costs->total, costs->numbers, criterion->count);
    MetricTopic topic = metrics_topic(criterion->per);
    Phrase share = phrase("%s", "");
    if (topic != TOPIC_NONE && topic != TOPIC_TIMELINE && per > 0)
        share = phrase(", which by itself measures %s", format_figure(count / per).text);
    else if (topic == TOPIC_NONE && count <= total)
        share = phrase(", with %.0f%% of the count", 100 * count / total);
    print_paragraph(&feedback->printer, 2,
                    "The main cause is %s%s:", phrase_location(costs->reel, worst->location).text,
                    share.text);
    feedback_print_blame(feedback, costs->reel, worst->location);
}

void feedback_explain_cost(const GradingRun *grading, const Mark *mark, size_t index,
                           Feedback *feedback) {
    const Criterion *criterion = mark->criterion;
    bool grows = criterion->kind == CRITERION_GROWTH;
    if (grading_hides_case(grading, index) ||
        (grows && grading_hides_case(grading, criterion->cases.items[0]))) {
        print_paragraph(&feedback->printer, 2, "Measured with a hidden case: %s.", mark->summary);
        return;
    }
    print_figures(grading, mark, index, feedback);
    CaseProfile costs = case_profile_read(grading, index);
    CaseProfile smaller =
        grows ? case_profile_read(grading, criterion->cases.items[0]) : (CaseProfile){0};
    if (criterion->kind == CRITERION_TOTAL)
        print_distance(criterion, mark, &costs, feedback);
    MetricTopic topic = metrics_topic(criterion->count);
    if (costs.reel && (topic == TOPIC_TIME || topic == TOPIC_KERNEL_TIME)) {
        feedback_explain_time(costs.reel, &costs.total, topic == TOPIC_TIME, index, feedback);
    } else if (costs.reel) {
        const SourceLineCost *worst = find_worst_line(criterion, &costs, grows ? &smaller : NULL);
        if (worst)
            print_worst_line(criterion, &costs, worst, feedback);
        set_view(costs.reel, worst, topic, index, feedback);
    }
    case_profile_free(&costs);
    case_profile_free(&smaller);
}
