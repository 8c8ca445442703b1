// The table of a block's steps. Consecutive steps with the same figures share a row.
#include "tracer/base/bounds.h"
#include "tracer/report/sections.h"

#include <inttypes.h>
#include <string.h>

enum { BAR_COLUMNS = 32, PHASE_COLUMNS = 32 };

static const char *phase_name(const Reel *reel, const ReelStep *step) {
    return step->phase == REEL_NONE ? "" : reel->phases.items[step->phase];
}

static bool have_same_row(const ReelStep *one, const ReelStep *other) {
    return one->phase == other->phase && one->busy == other->busy && one->rounds == other->rounds &&
           one->counters.combines == other->counters.combines &&
           one->counters.work == other->counters.work;
}

typedef struct {
    int phase_width; // 0 when no step has a phase
    uint32_t max_busy;
} StepTableLayout;

static StepTableLayout measure_table(const Reel *reel, const ReelProfile *profile) {
    StepTableLayout layout = {.max_busy = 1};
    for (size_t i = 0; i < profile->steps.count; i++) {
        const ReelStep *step = &profile->steps.items[i];
        int width = (int)strnlen(phase_name(reel, step), PHASE_COLUMNS);
        if (width > layout.phase_width)
            layout.phase_width = width;
        if (step->busy > layout.max_busy)
            layout.max_busy = step->busy;
    }
    if (layout.phase_width > 0 && layout.phase_width < (int)strlen("phase"))
        layout.phase_width = (int)strlen("phase");
    return layout;
}

static void print_row(const Printer *printer, StepTableLayout layout, Phrase label,
                      const ReelStep *step) {
    print(printer, STYLE_PLAIN, "  %11s  %-*s %7" PRIu32 " %9s %9s %5" PRIu32, label.text,
          layout.phase_width, phase_name(printer->reel, step), step->rounds,
          format_count(step->counters.combines).text, format_count(step->counters.work).text,
          step->busy);
    uint32_t scale = layout.max_busy > BAR_COLUMNS ? layout.max_busy : BAR_COLUMNS;
    char bar[BAR_COLUMNS + 1] = {0};
    memset(bar, '#', (step->busy * BAR_COLUMNS + scale - 1) / scale);
    print(printer, STYLE_GREEN, "%s%s\n", *bar ? " " : "", bar);
}

void print_steps(const Printer *printer, const ReelProfile *profile, bool all) {
    const ReelStep *steps = profile->steps.items;
    StepTableLayout layout = measure_table(printer->reel, profile);
    print(printer, STYLE_FAINT, "  %11s  %-*s %7s %9s %9s %5s threads\n", "step",
          layout.phase_width, layout.phase_width ? "phase" : "", "rounds", "combines", "work",
          "busy");
    size_t first = 0;
    for (size_t row = 0; first < profile->steps.count && (all || row < LIMIT_REPORT_STEP_ROWS);
         row++) {
        size_t end = first + 1;
        while (!all && end < profile->steps.count && have_same_row(&steps[first], &steps[end]))
            end++;
        // Just two equal steps, as at the top of a tree, are clearer as two rows.
        if (end - first == 2)
            end--;
        print_row(printer, layout,
                  end - first > 1 ? phrase("%zu-%zu", first, end - 1) : phrase("%zu", first),
                  &steps[first]);
        first = end;
    }
    if (first < profile->steps.count)
        print_paragraph(printer, 4, "%s more; --all shows them.",
                        format_plural(profile->steps.count - first, "step").text);
    if (profile->steps_omitted > 0)
        print_paragraph(printer, 4, "The block went on for %s, counted above but not kept.",
                        format_plural(profile->steps_omitted, "more step").text);
}
