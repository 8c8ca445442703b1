#include "tracer/report/difference.h"

#include "tracer/base/file.h"
#include "tracer/reel/schema.h"
#include "tracer/report/printer.h"

#include <string.h>

enum { NAME_COLUMNS = 36, FIGURE_COLUMNS = 15, MOST_STEPS_SHOWN = 8 };

// Headings wait until something under them differs.
typedef struct {
    const Comparison *comparison;
    Printer printers[2];
    size_t launch, launch_count; // these many in a row count alike in each reel
    bool launch_is_shown;
    const ReelLine *line; // the current one, if its heading is still owed
    int line_side;
    int indent;
    size_t launches_that_differ;
} Differ;

static const ReelLaunch *launch_of(const Differ *differ, int side, size_t index) {
    return &differ->comparison->reels[side]->launches.items[index];
}

static Phrase title_of(const Differ *differ, int side) {
    const ReelLaunch *launch = launch_of(differ, side, differ->launch);
    const ReelKernel *kernel = &differ->comparison->reels[side]->kernels.items[launch->kernel];
    return phrase("%s%s", kernel_words(kernel).text, shape_words(launch).text);
}

static void show_launch(Differ *differ) {
    const Printer *printer = &differ->printers[0];
    if (differ->launch_is_shown)
        return;
    differ->launch_is_shown = true;
    differ->launches_that_differ += differ->launch_count;
    if (differ->launch_count == 1)
        print(printer, INK_BOLD, "\nLaunch %zu: ", differ->launch);
    else
        print(printer, INK_BOLD, "\nLaunches %zu to %zu, each: ", differ->launch,
              differ->launch + differ->launch_count - 1);
    print(printer, INK_BOLD, "%s", title_of(differ, 0).text);
    if (strcmp(title_of(differ, 0).text, title_of(differ, 1).text) != 0)
        print(printer, INK_BOLD, " against %s", title_of(differ, 1).text);
    print(printer, INK_FAINT, "\n%*s%*s\n", NAME_COLUMNS + FIGURE_COLUMNS, "A", FIGURE_COLUMNS,
          "B");
}

static void show_line(Differ *differ) {
    const Printer *printer = &differ->printers[differ->line_side];
    if (!differ->line)
        return;
    print(printer, INK_PLAIN, "  %s  ", place_words(printer->reel, differ->line->location).text);
    print_source_line(printer, differ->line->location);
    differ->line = NULL;
}

static void compare(Differ *differ, const char *name, uint64_t first, uint64_t second) {
    const Printer *printer = &differ->printers[0];
    if (first == second)
        return;
    show_launch(differ);
    show_line(differ);
    print(printer, INK_PLAIN, "%*s%-*s%*s%*s", differ->indent, "", NAME_COLUMNS - differ->indent,
          name, FIGURE_COLUMNS, count_words(first).text, FIGURE_COLUMNS, count_words(second).text);
    if (first > 0)
        print(printer, INK_FAINT, "  %+.3g%%", 100 * ((double)second / (double)first - 1));
    print(printer, INK_PLAIN, "\n");
}

static uint64_t counter_at(const Counters *counters, size_t offset) {
    return ((const uint64_t *)counters)[offset / sizeof(uint64_t)];
}

// Counters have the names that the JSON report gives them.
static void compare_counters(Differ *differ, const Counters *first, const Counters *second) {
    for (size_t i = 0; i < COUNTERS_SCHEMA.field_count; i++) {
        const Field *field = &COUNTERS_SCHEMA.fields[i];
        if (differ->comparison->memory_only && field->offset > offsetof(Counters, texture_requests))
            continue;
        bool is_group = field->kind == FIELD_RECORD;
        for (size_t j = 0; j < (is_group ? field->schema->field_count : 1); j++) {
            const Field *member = is_group ? &field->schema->fields[j] : NULL;
            size_t offset = field->offset + (member ? member->offset : 0);
            compare(
                differ,
                phrase("%s%s%s", field->name, member ? "." : "", member ? member->name : "").text,
                counter_at(first, offset), counter_at(second, offset));
        }
    }
}

static const char *file_of(const Reel *reel, ReelLocation location) {
    return location.source == REEL_NONE ? ""
                                        : file_base_name(reel->sources.items[location.source].path);
}

// Runs in different folders name one file differently, so its last name must do.
static const ReelLine *find_twin(const Differ *differ, const ReelProfile *profiles[2], int side,
                                 const ReelLine *line) {
    const Reel *const *reels = differ->comparison->reels;
    for (size_t i = 0; i < profiles[!side]->lines.count; i++) {
        const ReelLine *other = &profiles[!side]->lines.items[i];
        if (other->location.line == line->location.line &&
            strcmp(file_of(reels[!side], other->location), file_of(reels[side], line->location)) ==
                0)
            return other;
    }
    return NULL;
}

static void compare_lines(Differ *differ, const ReelProfile *profiles[2]) {
    static const Counters NOTHING;
    differ->indent = 4;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < profiles[side]->lines.count; i++) {
            const ReelLine *line = differ->line = &profiles[side]->lines.items[i];
            const ReelLine *twin = find_twin(differ, profiles, side, line);
            differ->line_side = side;
            if (side == 0)
                compare_counters(differ, &line->counters, twin ? &twin->counters : &NOTHING);
            else if (!twin)
                compare_counters(differ, &NOTHING, &line->counters);
        }
    }
    differ->line = NULL;
}

static void compare_steps(Differ *differ, const ReelProfile *first, const ReelProfile *second) {
    compare(differ, "steps of block 0", first->steps.count + first->steps_omitted,
            second->steps.count + second->steps_omitted);
    size_t differing = 0;
    for (size_t i = 0; i < first->steps.count && i < second->steps.count; i++) {
        uint32_t busy[] = {first->steps.items[i].busy, second->steps.items[i].busy};
        if (busy[0] != busy[1] && differing++ < MOST_STEPS_SHOWN)
            compare(differ, phrase("busy threads in step %zu", i).text, busy[0], busy[1]);
    }
    if (differing > MOST_STEPS_SHOWN)
        print(&differ->printers[0], INK_FAINT, "  and in %s\n",
              plural_words(differing - MOST_STEPS_SHOWN, "more step").text);
}

static void compare_launch(Differ *differ) {
    const ReelProfile *profiles[2];
    for (int side = 0; side < 2; side++)
        profiles[side] = &differ->comparison->reels[side]
                              ->profiles.items[launch_of(differ, side, differ->launch)->profile];
    differ->launch_is_shown = false;
    differ->indent = 2;
    compare_counters(differ, &profiles[0]->counters, &profiles[1]->counters);
    if (!differ->comparison->memory_only)
        compare(differ, "span", profiles[0]->span, profiles[1]->span);
    compare_steps(differ, profiles[0], profiles[1]);
    if (!profiles[0]->lines_omitted && !profiles[1]->lines_omitted)
        compare_lines(differ, profiles);
    else if (differ->launch_is_shown)
        print(&differ->printers[0], INK_FAINT, "  Its lines were not kept: --budget keeps more.\n");
}

static bool repeats(const Differ *differ, size_t index) {
    return launch_of(differ, 0, index)->profile == launch_of(differ, 0, differ->launch)->profile &&
           launch_of(differ, 1, index)->profile == launch_of(differ, 1, differ->launch)->profile;
}

bool difference_print(FILE *out, const Comparison *comparison) {
    const Reel *const *reels = comparison->reels;
    Differ differ = {comparison,
                     .printers = {printer_begin(out, reels[0]), printer_begin(out, reels[1])}};
    const Printer *printer = &differ.printers[0];
    for (int side = 0; side < 2; side++)
        print(printer, INK_PLAIN, "%c: %s, %s on the %s engine, built with %s\n", 'A' + side,
              comparison->names[side], plural_words(reels[side]->launches.count, "launch").text,
              reels[side]->engine, reels[side]->compiler);
    int longer = reels[1]->launches.count > reels[0]->launches.count;
    size_t paired = reels[!longer]->launches.count, extra = reels[longer]->launches.count - paired;
    for (; differ.launch < paired; differ.launch += differ.launch_count) {
        for (differ.launch_count = 1; differ.launch + differ.launch_count < paired &&
                                      repeats(&differ, differ.launch + differ.launch_count);)
            differ.launch_count++;
        compare_launch(&differ);
    }
    print(printer, INK_PLAIN, "\n");
    if (differ.launches_that_differ > 0)
        print(printer, INK_YELLOW, "Counters differ in %zu of %s.\n", differ.launches_that_differ,
              plural_words(paired, "launch").text);
    else
        print(printer, extra ? INK_PLAIN : INK_GREEN, "No %scounter differs in %s.\n",
              comparison->memory_only ? "memory " : "", plural_words(paired, "launch").text);
    if (extra > 0)
        print(printer, INK_YELLOW, "Only %c goes on, for %s.\n", 'A' + longer,
              plural_words(extra, "launch").text);
    return differ.launches_that_differ > 0 || extra > 0;
}
