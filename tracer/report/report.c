// The full report: findings, then a section for each group of launches, then the timeline.
#include "tracer/base/bounds.h"
#include "tracer/report/costs.h"
#include "tracer/report/sections.h"
#include "tracer/report/what_if.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Printer printer;
    bool all;
    bool explained[CAUSE_COUNT]; // each fix is printed once
    // For the current group.
    bool has_estimate, advises;
    enum { WASTE_IS_FREE, WASTE_IS_UNKNOWN, WASTE_COSTS_TIME } waste[CAUSE_COUNT];
} ReportState;

// A launch that is mostly overhead cannot show what its waste would cost with a larger input.
static void judge_waste(ReportState *report, const LaunchGroup *group) {
    const EstimateTotal *total = &group->estimates;
    report->has_estimate = total->sum.ns > 0;
    report->advises = !group->follows_incomplete;
    for (CostCause cause = 0; cause < CAUSE_COUNT; cause++) {
        report->waste[cause] = WASTE_IS_UNKNOWN;
        if (!report->has_estimate || total->sum.limited_by == BOUND_LAUNCH ||
            group->follows_incomplete)
            continue;
        size_t launch = total->typical[total->sum.limited_by];
        bool costs_time = cause_costs_time(cause, report->printer.reel, launch);
        report->waste[cause] = costs_time ? WASTE_COSTS_TIME : WASTE_IS_FREE;
    }
}

static void print_cause(const ReportState *report, const Cost *cost, const char *array) {
    if (cost_excess(cost) > 0 && report->waste[cost->cause] != WASTE_IS_FREE)
        print(&report->printer,
              report->waste[cost->cause] == WASTE_COSTS_TIME ? STYLE_YELLOW : STYLE_PLAIN,
              ": %s%s%s", cause_name(cost->cause), *array ? ", array " : "", array);
    print(&report->printer, STYLE_PLAIN, "\n");
}

static void print_cost_table(const ReportState *report, const Counters *counters) {
    const Printer *printer = &report->printer;
    Costs costs = costs_of(counters);
    for (size_t i = 0; i < costs.count && costs.items[i].cause != CAUSE_DIVERGENCE; i++) {
        const Cost *cost = &costs.items[i];
        if (i == 0)
            print(printer, STYLE_FAINT, "\n  %-14s %13s %13s %13s\n", "", "requests", "actual",
                  "ideal");
        print(printer, STYLE_PLAIN, "  %-14s %13s %13s %13s %ss", cost->name,
              format_count(cost->requests).text, format_count(cost->actual).text,
              format_count(cost->ideal).text, cost->unit);
        if (cost_excess(cost) > 0)
            print(printer, STYLE_PLAIN, ", %.1fx", cost_ratio(cost));
        print_cause(report, cost, "");
    }
    const struct {
        const char *name;
        uint64_t requests;
    } others[] = {{"local memory", counters->local_requests},
                  {"constant loads", counters->constant_requests},
                  {"texture loads", counters->texture_requests}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].requests > 0)
            print(printer, STYLE_PLAIN, "  %-14s %13s%s\n", others[i].name,
                  format_count(others[i].requests).text, costs.count ? "" : " requests");
}

static void print_figures(const Printer *printer, const ReelProfile *profile) {
    const Counters *counters = &profile->counters;
    print(printer, STYLE_PLAIN, "\n");
    print_figure(printer, "lane utilization",
                 phrase("%.0f%%", 100 * counters_lane_utilization(counters)),
                 phrase("of a warp's 32 lanes are active in the average instruction"));
    print_figure(printer, "divergent branches", format_count(counters->divergent_branches),
                 phrase("of %s split their warp", format_count(counters->branches).text));
    print_figure(printer, "combines", format_count(counters->combines),
                 phrase("operations that join two values of the data"));
    print_figure(printer, "work", format_count(counters->work),
                 phrase("accesses and shuffles, by all threads"));
    print_figure(printer, "span", format_count(profile->span),
                 phrase("of them in the longest chain"));
}

static void print_line_time(const Printer *printer, const ReelLine *line) {
    for (size_t bound = 0; bound < BOUND_COUNT; bound++) {
        if (line->bound_ns[bound] == 0 || line->bound_ns[bound] != line_time(line))
            continue;
        print(printer, STYLE_PLAIN, "      estimated %s of %s\n",
              phrase_duration(line->bound_ns[bound]).text, BOUNDS[bound].label);
        return;
    }
}

static void print_line(ReportState *report, const ReelLine *line) {
    const Printer *printer = &report->printer;
    print(printer, STYLE_BOLD, "    %s  ", phrase_location(printer->reel, line->location).text);
    print_source_line(printer, line->location);
    if (report->has_estimate)
        print_line_time(printer, line);
    Costs costs = costs_of(&line->counters);
    const Cost *worst = costs_worst(&costs);
    for (size_t i = 0; i < costs.count; i++) {
        const Cost *cost = &costs.items[i];
        bool is_access = cost->cause != CAUSE_DIVERGENCE;
        if (!is_access && cost_excess(cost) == 0)
            continue;
        print(printer, STYLE_PLAIN, "      %s: %s", cost->name, format_cost(cost).text);
        print_cause(report, cost, is_access && cost == worst ? line->array : "");
    }
    bool matters = !report->has_estimate || report->waste[worst->cause] == WASTE_COSTS_TIME;
    if (cost_excess(worst) > 0 && matters && report->advises && !report->explained[worst->cause]) {
        report->explained[worst->cause] = true;
        print_paragraph(printer, 8, "%s", cause_fix(worst->cause));
    }
}

static void print_lines(ReportState *report, const ReelProfile *profile) {
    const Printer *printer = &report->printer;
    RankedLines ranked = costs_rank_lines(profile);
    size_t shown =
        report->all || ranked.count < LIMIT_REPORT_LINES ? ranked.count : LIMIT_REPORT_LINES;
    if (shown > 0)
        print(printer, STYLE_PLAIN, "\n  Lines, %s first:\n",
              report->has_estimate ? "slowest" : "worst");
    for (size_t i = 0; i < shown; i++)
        print_line(report, ranked.items[i]);
    if (shown < ranked.count)
        print_paragraph(printer, 4, "%s, none worse; --all shows them.",
                        format_plural(ranked.count - shown, "more line").text);
    if (profile->lines_omitted)
        print(printer, STYLE_PLAIN,
              "\n  Counts by line were left out: the reel's budget was spent.\n");
    free(ranked.items);
}

static void print_recording(const Printer *printer, const ReelLaunch *launch) {
    size_t count = launch->blocks.count;
    uint64_t blocks = dim3_volume(launch->grid);
    if (count == 0 && launch->repeats != REEL_NONE) {
        print(printer, STYLE_FAINT,
              "  Counted; the recording of launch %" PRIu32 " stands for it.\n", launch->repeats);
    } else if (count == 0) {
        print(printer, STYLE_FAINT, "  Counted, but no block was recorded for replay.\n");
    } else if (count < blocks) {
        if (launch->sampled_blocks > 0)
            print(printer, STYLE_FAINT, "  The counts are scaled from the blocks that ran.");
        else
            print(printer, STYLE_FAINT, "  All %s were counted.",
                  format_plural(blocks, "block").text);
        print(printer, STYLE_FAINT, " Recorded for replay: ");
        for (size_t i = 0; i < count && i < LIMIT_REPORT_BLOCK_NUMBERS; i++)
            print(printer, STYLE_FAINT, "%s%" PRIu64, i ? ", " : "", launch->blocks.items[i].index);
        if (count > LIMIT_REPORT_BLOCK_NUMBERS)
            print(printer, STYLE_FAINT, " and %zu more", count - LIMIT_REPORT_BLOCK_NUMBERS);
        print(printer, STYLE_FAINT, ".\n");
    }
}

static void print_launch_details(const Printer *printer, const LaunchGroup *group) {
    const ReelLaunch *launch = &printer->reel->launches.items[group->first];
    print(printer, STYLE_FAINT, "  %s %zu", group->launch_count > 1 ? "First is launch" : "Launch",
          group->first);
    if (launch->host.source != REEL_NONE)
        print(printer, STYLE_FAINT, ", from %s", phrase_location(printer->reel, launch->host).text);
    if (*launch->range)
        print(printer, STYLE_FAINT, ", in range \"%s\"", launch->range);
    if (launch->shared_bytes > 0)
        print(printer, STYLE_FAINT, ", with %s of shared memory a block",
              phrase_bytes(launch->shared_bytes).text);
    print(printer, STYLE_FAINT, ".%s\n", group->summed ? " --launch N shows one alone." : "");
    if (launch->outcome != LAUNCH_COMPLETED)
        print(printer, STYLE_FAINT, "  The counts cover only what ran before it stopped.\n");
    else if (profile_is_counted(&group->profile))
        print_recording(printer, launch);
}

static void print_group(ReportState *report, const LaunchGroup *group) {
    const Printer *printer = &report->printer;
    print(printer, STYLE_PLAIN, "\n");
    print_group_title(printer, group);
    print(printer, STYLE_PLAIN, "\n");
    judge_waste(report, group);
    if (report->has_estimate) {
        Advice advice = group_advice(printer->reel, group);
        print_paragraph(printer, 2, "%s", advice.bound.text);
        print_advice(printer, 2, &advice);
        print(printer, STYLE_PLAIN, "\n");
    }
    print_launch_details(printer, group);
    if (!profile_is_counted(&group->profile))
        return;
    if (report->has_estimate) {
        print_bounds(printer, &group->profile.estimate, report->all);
        print_estimate_figures(printer, group);
    }
    print_cost_table(report, &group->profile.counters);
    print_figures(printer, &group->profile);
    print_lines(report, &group->profile);
    if (group->profile.steps.count > 1 || (report->all && group->profile.steps.count > 0)) {
        print(printer, STYLE_PLAIN, "\n  Steps of block 0%s, from barrier to barrier:\n",
              group->summed ? " of the first launch" : "");
        print_steps(printer, &group->profile, report->all);
    }
}

static void print_library_calls(const Printer *printer) {
    const Reel *reel = printer->reel;
    for (size_t function = 0; function < reel->library_functions.count; function++) {
        uint64_t count = 0, nanoseconds = 0;
        for (size_t i = 0; i < reel->operations.count; i++) {
            const ReelOperation *call = &reel->operations.items[i];
            if (call->kind == OPERATION_LIBRARY && call->function == function) {
                count++;
                nanoseconds += call->end_ns - call->start_ns;
            }
        }
        if (count > 0)
            print_paragraph(printer, 4, "%s: %s, not traced; roughly %s.",
                            reel->library_functions.items[function],
                            format_plural(count, "call").text, phrase_duration(nanoseconds).text);
    }
}

static void print_timeline(const Printer *printer) {
    const Reel *reel = printer->reel;
    uint64_t stopped_launches = totals_of(reel).stopped_launches;
    struct {
        uint64_t count, bytes, nanoseconds;
    } totals[OPERATION_KIND_COUNT] = {0};
    for (size_t i = 0; i < reel->operations.count; i++) {
        const ReelOperation *operation = &reel->operations.items[i];
        totals[operation->kind].count++;
        totals[operation->kind].bytes += operation->bytes;
        totals[operation->kind].nanoseconds += operation->end_ns - operation->start_ns;
    }
    print(printer, STYLE_BOLD, "\nTime");
    print(printer, STYLE_PLAIN,
          reel->measured_times ? ", each operation as measured\n"
          : *reel->gpu.name    ? ", estimated\n"
                               : ", by a model: a real GPU will differ\n");
    for (size_t kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        if (totals[kind].count > 0)
            print(printer, STYLE_PLAIN, "  %-18s %9s %13s %13s\n", OPERATION_KINDS[kind].plural,
                  format_count(totals[kind].count).text,
                  kind == OPERATION_LAUNCH ? "" : phrase_bytes(totals[kind].bytes).text,
                  phrase_duration(totals[kind].nanoseconds).text);
    print_library_calls(printer);
    if (stopped_launches > 0)
        print_paragraph(printer, 2, "%s stopped early, so the kernels' time is incomplete.",
                        format_plural(stopped_launches, "launch").text);
    if (reel_follows_incomplete(reel))
        print_paragraph(printer, 2,
                        "The kernels' time is unreliable: it rests on incomplete data.");
    if (reel->operations_omitted > 0)
        print_paragraph(printer, 2, "Left out of the timeline: %s.",
                        format_plural(reel->operations_omitted, "later operation").text);
    print_program_advice(printer, 2);
}

void report_print(FILE *out, const Reel *reel, ReportOptions options) {
    ReportState report = {.printer = printer_begin(out, reel), .all = options.all};
    print_headline(&report.printer);
    print_notes(&report.printer);
    print_findings(&report.printer, SIZE_MAX);
    LaunchGroups groups = groups_build(reel, options);
    for (size_t i = 0; i < groups.list.count; i++)
        print_group(&report, &groups.list.items[i]);
    if (groups.folded_launches > 0)
        print(&report.printer, STYLE_PLAIN, "\n");
    print_folded(&report.printer, &groups, 0);
    groups_free(&groups);
    if (!options.one_launch && reel->operations.count > 0)
        print_timeline(&report.printer);
}
