// What `run` prints when the program has ended, and the lines that the full report shares with it.
#include "tracer/base/bounds.h"
#include "tracer/report/costs.h"
#include "tracer/report/sections.h"

#include <stdlib.h>
#include <string.h>

// A cost is worth a line of the summary when the kernel as a whole costs this many times the ideal.
static const double NOTABLE_RATIO = 1.2;

void print_headline(const Printer *printer) {
    const Reel *reel = printer->reel;
    if (reel->launches.count == 0) {
        print(printer, STYLE_PLAIN, "no kernel ran.\n");
        return;
    }
    print(printer, STYLE_PLAIN, "%s on %s, compiled by %s\n",
          format_plural(reel->launches.count, "launch").text,
          strcmp(reel->engine, "cpu") == 0 ? "the CPU engine" : reel->device_name, reel->compiler);
}

void print_group_title(const Printer *printer, const LaunchGroup *group) {
    const ReelLaunch *launch = &printer->reel->launches.items[group->first];
    print(printer, STYLE_BOLD, "%s",
          format_kernel(&printer->reel->kernels.items[launch->kernel]).text);
    if (!group->shapes_differ)
        print(printer, STYLE_PLAIN, "%s", format_shape(launch).text);
    if (group->launch_count > 1)
        print(printer, STYLE_PLAIN, ", %s %s", format_plural(group->launch_count, "launch").text,
              group->summed ? "added up" : "alike, each");
    if (launch->outcome != LAUNCH_COMPLETED)
        print(printer, STYLE_YELLOW, " (%s)", LAUNCH_OUTCOMES[launch->outcome].remark);
}

void print_folded(const Printer *printer, const LaunchGroups *groups, int indent) {
    if (groups->folded_launches > 0)
        print_paragraph(printer, indent,
                        "Folded away: %s of %s. `warpreel report --all` shows them.",
                        format_plural(groups->folded_launches, "launch").text,
                        format_plural(groups->folded_kernels, "library kernel").text);
}

void print_notes(const Printer *printer) {
    for (size_t i = 0; i < printer->reel->notes.count; i++)
        print_paragraph(printer, 0, "Note: %s", printer->reel->notes.items[i]);
}

static bool is_notable(const Cost *cost, const ReelProfile *profile) {
    Costs totals = costs_of(&profile->counters);
    for (size_t i = 0; i < totals.count; i++)
        if (strcmp(totals.items[i].name, cost->name) == 0)
            return cost_ratio(&totals.items[i]) >= NOTABLE_RATIO;
    return false;
}

static void print_worst_line(const Printer *printer, const ReelProfile *profile) {
    RankedLines ranked = costs_rank_lines(profile);
    for (size_t i = 0; i < ranked.count; i++) {
        Costs costs = costs_of(&ranked.items[i]->counters);
        const Cost *worst = costs_worst(&costs);
        if (cost_excess(worst) == 0 || !is_notable(worst, profile))
            continue;
        print(printer, STYLE_PLAIN,
              "    %s: ", phrase_location(printer->reel, ranked.items[i]->location).text);
        print(printer, STYLE_YELLOW, "%s", cause_name(worst->cause));
        print(printer, STYLE_PLAIN, "; %s: %s\n", worst->name, format_cost(worst).text);
        break;
    }
    free(ranked.items);
}

static void print_group(const Printer *printer, const LaunchGroup *group) {
    const Counters *counters = &group->profile.counters;
    print(printer, STYLE_PLAIN, "  ");
    print_group_title(printer, group);
    if (printer->reel->launches.items[group->first].outcome != LAUNCH_COMPLETED) {
        print(printer, STYLE_PLAIN, "\n");
        return;
    }
    print(printer, STYLE_PLAIN, ": ");
    if (group_time(group) > 0)
        print(printer, STYLE_PLAIN, "%s%s", phrase_duration(group_time(group)).text,
              profile_is_counted(&group->profile) ? ", " : "\n");
    if (group_time(group) > 0 && !profile_is_counted(&group->profile))
        return;
    print(printer, STYLE_PLAIN, "work %s, span %s, lane utilization %.0f%%\n",
          format_count(counters->work).text, format_count(group->profile.span).text,
          100 * counters_lane_utilization(counters));
    print_worst_line(printer, &group->profile);
}

void report_print_findings(FILE *out, const Reel *reel) {
    Printer printer = printer_begin(out, reel);
    if (reel->findings.count > 0)
        print_findings(&printer, LIMIT_SUMMARY_FINDINGS);
}

void report_print_summary(FILE *out, const Reel *reel) {
    Printer printer = printer_begin(out, reel);
    print(&printer, STYLE_BOLD, "warpreel: ");
    print_headline(&printer);
    LaunchGroups groups = groups_build(reel, (ReportOptions){0});
    uint64_t unlisted = 0;
    for (size_t i = 0; i < groups.list.count; i++) {
        const LaunchGroup *group = &groups.list.items[i];
        bool is_last = i + 1 == groups.list.count;
        if (i < LIMIT_SUMMARY_GROUPS || (is_last && unlisted == 0))
            print_group(&printer, group);
        else
            unlisted += group->launch_count;
    }
    if (unlisted > 0)
        print_paragraph(&printer, 2, "and %s; `warpreel report` has them.",
                        format_plural(unlisted, "more launch").text);
    print_folded(&printer, &groups, 2);
    groups_free(&groups);
    print_notes(&printer);
    print_findings(&printer, LIMIT_SUMMARY_FINDINGS);
}
