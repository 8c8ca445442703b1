// What `run` prints when the program has ended, and the lines that the full report shares with it.
#include "tracer/base/bounds.h"
#include "tracer/report/sections.h"

#include <string.h>

// Beyond the slowest kernel, the summary has only advice that saves this part of the run's time.
static const double NOTABLE_SHARE = 0.05;

static void print_sample_warning(const Printer *printer) {
    if (reel_is_sampled(printer->reel))
        print(printer, STYLE_YELLOW,
              "Results are incomplete: --sample skipped blocks. Counts and times are scaled.\n");
}

void print_headline(const Printer *printer) {
    const Reel *reel = printer->reel;
    if (reel->launches.count == 0) {
        print(printer, STYLE_PLAIN, "no kernel ran.\n");
        return;
    }
    print(printer, STYLE_PLAIN, "%s on %s, compiled by %s\n",
          format_plural(reel->launches.count, "launch").text,
          strcmp(reel->engine, "cpu") == 0 ? "the CPU engine" : reel->device_name, reel->compiler);
    print_gpu(printer);
    print_sample_warning(printer);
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
    else if (*format_group_time(group).text)
        print(printer, STYLE_PLAIN, ": %s", format_group_time(group).text);
    if (group->summed && group->sampled_launches > 0)
        print(printer, STYLE_YELLOW, " (%s scaled from a sample)",
              format_count(group->sampled_launches).text);
    else if (launch->sampled_blocks > 0 && launch->outcome == LAUNCH_COMPLETED)
        print(printer, STYLE_YELLOW, " (scaled from %s of %s)",
              format_count(launch->sampled_blocks).text,
              format_plural(dim3_volume(launch->grid), "block").text);
    if (group->follows_incomplete && launch->outcome == LAUNCH_COMPLETED)
        print(printer, STYLE_YELLOW, " (unreliable: its path may depend on incomplete data)");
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

typedef struct {
    Printer printer;
    bool advises; // mistakes come first, so a run with errors gets no advice on speed
    uint64_t kernel_ns;
} SummaryState;

static void print_group(SummaryState *summary, const LaunchGroup *group, bool is_slowest) {
    const Printer *printer = &summary->printer;
    const Counters *counters = &group->profile.counters;
    uint64_t estimated_ns = group->estimates.sum.ns;
    print(printer, STYLE_PLAIN, "  ");
    print_group_title(printer, group);
    if (estimated_ns == 0 && profile_is_counted(&group->profile) &&
        printer->reel->launches.items[group->first].outcome == LAUNCH_COMPLETED)
        print(printer, STYLE_PLAIN, "%s work %s, span %s, lane utilization %.0f%%",
              group_time(group) > 0 ? ";" : ":", format_count(counters->work).text,
              format_count(group->profile.span).text, 100 * counters_lane_utilization(counters));
    print(printer, STYLE_PLAIN, "\n");
    if (estimated_ns == 0 || !summary->advises)
        return;
    Advice advice = group_advice(printer->reel, group);
    double saved_ns = (double)estimated_ns * (1 - 1 / advice.speedup);
    if (is_slowest || saved_ns >= NOTABLE_SHARE * (double)summary->kernel_ns)
        print_advice(printer, 4, &advice);
}

static size_t slowest_group(const LaunchGroups *groups) {
    const LaunchGroup *items = groups->list.items;
    size_t slowest = 0;
    for (size_t i = 1; i < groups->list.count; i++)
        if (items[i].estimates.sum.ns + items[i].measured_ns >
            items[slowest].estimates.sum.ns + items[slowest].measured_ns)
            slowest = i;
    return slowest;
}

static void print_groups(SummaryState *summary) {
    const Printer *printer = &summary->printer;
    LaunchGroups groups = groups_build(printer->reel, (ReportOptions){0});
    size_t slowest = slowest_group(&groups);
    uint64_t unlisted = 0;
    for (size_t i = 0; i < groups.list.count; i++) {
        const LaunchGroup *group = &groups.list.items[i];
        bool is_last = i + 1 == groups.list.count;
        if (i < LIMIT_SUMMARY_GROUPS || i == slowest || (is_last && unlisted == 0))
            print_group(summary, group, i == slowest);
        else
            unlisted += group->launch_count;
    }
    if (unlisted > 0)
        print_paragraph(printer, 2, "and %s; `warpreel report` has them.",
                        format_plural(unlisted, "more launch").text);
    print_folded(printer, &groups, 2);
    groups_free(&groups);
}

void report_print_findings(FILE *out, const Reel *reel) {
    Printer printer = printer_begin(out, reel);
    print_sample_warning(&printer);
    if (reel->findings.count > 0)
        print_findings(&printer, LIMIT_SUMMARY_FINDINGS);
}

void report_print_summary(FILE *out, const Reel *reel) {
    RunTotals totals = totals_of(reel);
    SummaryState summary = {printer_begin(out, reel), !reel_has_errors(reel),
                            .kernel_ns = totals.kernel_ns};
    const Printer *printer = &summary.printer;
    print(printer, STYLE_BOLD, "warpreel: ");
    print_headline(printer);
    print_groups(&summary);
    if (totals.launches > 1 && totals.kernel_ns > 0 && totals.stopped_launches == 0)
        print(printer, STYLE_PLAIN, "  All kernels together: %s %s%s\n",
              reel->measured_times ? "measured" : "estimated",
              phrase_duration(totals.kernel_ns).text,
              reel_follows_incomplete(reel) ? " (unreliable: it rests on incomplete data)" : "");
    if (summary.advises)
        print_program_advice(printer, 2);
    print_notes(printer);
    print_findings(printer, LIMIT_SUMMARY_FINDINGS);
}
