#include "tracer/report/difference.h"

#include "tracer/base/file.h"
#include "tracer/reel/schema.h"
#include "tracer/report/verdict.h"

#include <math.h>
#include <string.h>

enum { NAME_COLUMNS = 36, FIGURE_COLUMNS = 15 };

// A heading is printed only once something under it differs.
typedef struct {
    const ReelComparison *comparison;
    Printer printers[2];
    size_t launch, launch_count; // so many consecutive launches have the same counts
    bool launch_is_shown;
    const ReelLine *line; // the current one, if its heading is not printed yet
    int line_side;
    int indent;
    size_t launches_that_differ;
} DiffState;

static const ReelLaunch *launch_of(const DiffState *diff, int side, size_t index) {
    return &diff->comparison->reels[side]->launches.items[index];
}

static Phrase title_of(const DiffState *diff, int side) {
    const ReelLaunch *launch = launch_of(diff, side, diff->launch);
    const ReelKernel *kernel = &diff->comparison->reels[side]->kernels.items[launch->kernel];
    return phrase("%s%s", format_kernel(kernel).text, format_shape(launch).text);
}

static void show_launch(DiffState *diff) {
    const Printer *printer = &diff->printers[0];
    if (diff->launch_is_shown)
        return;
    diff->launch_is_shown = true;
    diff->launches_that_differ += diff->launch_count;
    if (diff->launch_count == 1)
        print(printer, STYLE_BOLD, "\nLaunch %zu: ", diff->launch);
    else
        print(printer, STYLE_BOLD, "\nLaunches %zu to %zu, each: ", diff->launch,
              diff->launch + diff->launch_count - 1);
    print(printer, STYLE_BOLD, "%s", title_of(diff, 0).text);
    if (strcmp(title_of(diff, 0).text, title_of(diff, 1).text) != 0)
        print(printer, STYLE_BOLD, " against %s", title_of(diff, 1).text);
    print(printer, STYLE_FAINT, "\n%*s%*s\n", NAME_COLUMNS + FIGURE_COLUMNS, "A", FIGURE_COLUMNS,
          "B");
}

static void show_line(DiffState *diff) {
    const Printer *printer = &diff->printers[diff->line_side];
    if (!diff->line)
        return;
    print(printer, STYLE_PLAIN, "  %s  ",
          phrase_location(printer->reel, diff->line->location).text);
    print_source_line(printer, diff->line->location);
    diff->line = NULL;
}

// Three digits, but never an exponent, and -100% only if nothing is left.
static Phrase format_change(uint64_t first, uint64_t second) {
    double percent = 100 * ((double)second / (double)first - 1);
    if (percent >= 999.5)
        return phrase("+%s%%", format_count((uint64_t)fmin(round(percent), 0x1p63)).text);
    if (fabs(percent) < 0.001)
        return phrase("under 0.001%% %s", second > first ? "more" : "less");
    if (second > 0 && percent < -99.9)
        return phrase("over 99.9%% less");
    return phrase("%+.3g%%", percent);
}

static void compare(DiffState *diff, const char *name, uint64_t first, uint64_t second) {
    const Printer *printer = &diff->printers[0];
    if (first == second)
        return;
    show_launch(diff);
    show_line(diff);
    print(printer, STYLE_PLAIN, "%*s%-*s%*s%*s", diff->indent, "", NAME_COLUMNS - diff->indent,
          name, FIGURE_COLUMNS, format_count(first).text, FIGURE_COLUMNS,
          format_count(second).text);
    if (first > 0)
        print(printer, STYLE_FAINT, "  %s", format_change(first, second).text);
    print(printer, STYLE_PLAIN, "\n");
}

static uint64_t counter_at(const Counters *counters, size_t offset) {
    return ((const uint64_t *)counters)[offset / sizeof(uint64_t)];
}

// Counters have the names that the JSON report gives them.
static void compare_counters(DiffState *diff, const Counters *first, const Counters *second) {
    for (size_t i = 0; i < COUNTERS_SCHEMA.field_count; i++) {
        const SchemaField *field = &COUNTERS_SCHEMA.fields[i];
        if (diff->comparison->memory_only && !field->counts_accesses)
            continue;
        bool is_group = field->kind == FIELD_RECORD;
        for (size_t j = 0; j < (is_group ? field->schema->field_count : 1); j++) {
            const SchemaField *member = is_group ? &field->schema->fields[j] : NULL;
            size_t offset = field->offset + (member ? member->offset : 0);
            compare(
                diff,
                phrase("%s%s%s", field->name, member ? "." : "", member ? member->name : "").text,
                counter_at(first, offset), counter_at(second, offset));
        }
    }
}

static const char *file_of(const Reel *reel, ReelLocation location) {
    return location.source == REEL_NONE ? ""
                                        : file_base_name(reel->sources.items[location.source].path);
}

// Runs in different folders have different paths for one file, so only base names are compared.
static const ReelLine *find_matching_line(const DiffState *diff, const ReelProfile *profiles[2],
                                          int side, const ReelLine *line) {
    const Reel *const *reels = diff->comparison->reels;
    for (size_t i = 0; i < profiles[!side]->lines.count; i++) {
        const ReelLine *other = &profiles[!side]->lines.items[i];
        if (other->location.line == line->location.line &&
            strcmp(file_of(reels[!side], other->location), file_of(reels[side], line->location)) ==
                0)
            return other;
    }
    return NULL;
}

static void compare_lines(DiffState *diff, const ReelProfile *profiles[2]) {
    static const Counters ZERO_COUNTERS;
    diff->indent = 4;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < profiles[side]->lines.count; i++) {
            const ReelLine *line = diff->line = &profiles[side]->lines.items[i];
            const ReelLine *match = find_matching_line(diff, profiles, side, line);
            diff->line_side = side;
            if (side == 0)
                compare_counters(diff, &line->counters, match ? &match->counters : &ZERO_COUNTERS);
            else if (!match)
                compare_counters(diff, &ZERO_COUNTERS, &line->counters);
        }
    }
    diff->line = NULL;
}

static void compare_steps(DiffState *diff, const ReelProfile *first, const ReelProfile *second) {
    compare(diff, "steps of block 0", first->steps.count + first->steps_omitted,
            second->steps.count + second->steps_omitted);
    size_t differing = 0;
    for (size_t i = 0; i < first->steps.count && i < second->steps.count; i++) {
        uint32_t busy[] = {first->steps.items[i].busy, second->steps.items[i].busy};
        if (busy[0] != busy[1] && differing++ < LIMIT_DIFF_STEPS)
            compare(diff, phrase("busy threads in step %zu", i).text, busy[0], busy[1]);
    }
    if (differing > LIMIT_DIFF_STEPS)
        print(&diff->printers[0], STYLE_FAINT, "  and in %s\n",
              format_plural(differing - LIMIT_DIFF_STEPS, "more step").text);
}

static void compare_launch(DiffState *diff) {
    const ReelProfile *profiles[2];
    for (int side = 0; side < 2; side++)
        profiles[side] = &diff->comparison->reels[side]
                              ->profiles.items[launch_of(diff, side, diff->launch)->profile];
    diff->launch_is_shown = false;
    diff->indent = 2;
    compare_counters(diff, &profiles[0]->counters, &profiles[1]->counters);
    if (!diff->comparison->memory_only)
        compare(diff, "span", profiles[0]->span, profiles[1]->span);
    compare_steps(diff, profiles[0], profiles[1]);
    if (!profiles[0]->lines_omitted && !profiles[1]->lines_omitted)
        compare_lines(diff, profiles);
    else if (diff->launch_is_shown)
        print(&diff->printers[0], STYLE_FAINT, "  Its lines were not kept: --budget keeps more.\n");
}

static bool has_same_counts(const DiffState *diff, size_t index) {
    return launch_of(diff, 0, index)->profile == launch_of(diff, 0, diff->launch)->profile &&
           launch_of(diff, 1, index)->profile == launch_of(diff, 1, diff->launch)->profile;
}

bool difference_print(FILE *out, const ReelComparison *comparison) {
    const Reel *const *reels = comparison->reels;
    DiffState diff = {comparison,
                      .printers = {printer_begin(out, reels[0]), printer_begin(out, reels[1])}};
    const Printer *printer = &diff.printers[0];
    for (int side = 0; side < 2; side++)
        print(printer, STYLE_PLAIN, "%c: %s, %s on the %s engine, built with %s%s\n", 'A' + side,
              comparison->names[side], format_plural(reels[side]->launches.count, "launch").text,
              reels[side]->engine, reels[side]->compiler,
              reel_follows_incomplete(reels[side]) ? "; unreliable: counts rest on incomplete data"
              : reel_is_sampled(reels[side]) ? "; incomplete, and scaled from a sample of blocks"
                                             : "");
    Phrase verdict = {0};
    if (!comparison->memory_only) {
        print(printer, STYLE_PLAIN, "\n");
        verdict = verdict_print(printer, reels);
    }
    int longer = reels[1]->launches.count > reels[0]->launches.count;
    size_t paired = reels[!longer]->launches.count, extra = reels[longer]->launches.count - paired;
    for (; diff.launch < paired; diff.launch += diff.launch_count) {
        for (diff.launch_count = 1; diff.launch + diff.launch_count < paired &&
                                    has_same_counts(&diff, diff.launch + diff.launch_count);)
            diff.launch_count++;
        compare_launch(&diff);
    }
    print(printer, STYLE_PLAIN, "\n");
    if (diff.launches_that_differ > 0)
        print(printer, STYLE_YELLOW, "Counters differ in %zu of %s.\n", diff.launches_that_differ,
              format_plural(paired, "launch").text);
    else
        print(printer, extra ? STYLE_PLAIN : STYLE_GREEN, "No %scounter differs in %s.\n",
              comparison->memory_only ? "memory " : "", format_plural(paired, "launch").text);
    if (extra > 0)
        print(printer, STYLE_YELLOW, "Only %c goes on, for %s.\n", 'A' + longer,
              format_plural(extra, "launch").text);
    // The list can be long, so the verdict comes again where the reader ends.
    if (diff.launches_that_differ > 0 && *verdict.text) {
        print(printer, STYLE_PLAIN,
              "Counts are not times: more work or span can still be faster.\n");
        print(printer, STYLE_BOLD, "%s\n", verdict.text);
    }
    return diff.launches_that_differ > 0 || extra > 0;
}
