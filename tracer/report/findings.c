// Findings, each in about a dozen lines. The first has a compiler's form, for editors to follow.
#include "tracer/report/sections.h"

#include <inttypes.h>

static void print_place(const Printer *printer, const ReelPlace *place) {
    bool known = place->location.source != REEL_NONE;
    if (known)
        print(printer, STYLE_BOLD, "  %s", phrase_location(printer->reel, place->location).text);
    if (known || *place->label)
        print(printer, STYLE_PLAIN, "  %s\n", place->label);
    if (has_source_line(printer->reel, place->location)) {
        print(printer, STYLE_FAINT, "  %5" PRIu32 " | ", place->location.line);
        print_source_line(printer, place->location);
    }
}

static void print_finding_title(const Printer *printer, const ReelFinding *finding) {
    const Reel *reel = printer->reel;
    bool is_error = finding->severity == SEVERITY_ERROR;
    if (finding->places.count > 0 && finding->places.items[0].location.source != REEL_NONE)
        print(printer, STYLE_BOLD,
              "%s: ", phrase_location(reel, finding->places.items[0].location).text);
    print(printer, is_error ? STYLE_RED : STYLE_YELLOW, "%s: %s", SEVERITY_NAMES[finding->severity],
          finding_kind_name(finding->kind));
    if (finding->launch != REEL_NONE) {
        const ReelLaunch *launch = &reel->launches.items[finding->launch];
        print(printer, STYLE_PLAIN, " in %s, launch %" PRIu32,
              format_kernel(&reel->kernels.items[launch->kernel]).text, finding->launch);
    }
    if (finding->count > 1)
        print(printer, STYLE_PLAIN, " (seen %s times)", format_count(finding->count).text);
    print(printer, STYLE_PLAIN, "\n");
}

void print_finding(const Printer *printer, const ReelFinding *finding) {
    print(printer, STYLE_PLAIN, "\n");
    print_finding_title(printer, finding);
    print_paragraph(printer, 2, "%s", finding->message);
    for (size_t i = 0; i < finding->places.count; i++)
        print_place(printer, &finding->places.items[i]);
    const ReelPlace *first = finding->places.items;
    if (finding->places.count > 0 && first->site == REEL_NONE &&
        first->location.source == REEL_NONE)
        print_paragraph(
            printer, 2,
            "The line is unknown. Compile host code with -g (in CMake, set "
            "CMAKE_BUILD_TYPE to RelWithDebInfo), and keep it out of shared libraries.");
    if (*finding->advice)
        print_paragraph(printer, 2, "Usual fix: %s", finding->advice);
}

const char *why_checks_were_cut_short(const Reel *reel) {
    if (reel->ending != ENDING_EXITED)
        return "the program did not run to its end";
    if (reel_is_sampled(reel))
        return "--sample skipped blocks";
    for (size_t i = 0; i < reel->launches.count; i++)
        if (reel->launches.items[i].outcome != LAUNCH_COMPLETED)
            return "a kernel did not run to its end";
    return reel->checks_cut_short ? "a limit was reached, as a note says" : NULL;
}

// Ends the verdict's line with what was not checked. Returns false if everything was.
static bool print_caveat(const Printer *printer, const char *before) {
    const char *why = why_checks_were_cut_short(printer->reel);
    if (!printer->reel->checked)
        print(printer, STYLE_PLAIN,
              "%sChecks were off: races and undefined values were not looked for.\n", before);
    else if (why)
        print(printer, STYLE_PLAIN, "%sThe checks were cut short: %s.\n", before, why);
    return !printer->reel->checked || why;
}

static void print_no_findings(const Printer *printer) {
    if (printer->reel->launches.count > 0 && !print_caveat(printer, "No findings. "))
        print(printer, STYLE_GREEN, "No mistakes found.\n");
}

void print_findings(const Printer *printer, size_t max) {
    const Reel *reel = printer->reel;
    if (reel->findings.count == 0) {
        print_no_findings(printer);
        return;
    }
    static const Severity ORDER[SEVERITY_COUNT] = {SEVERITY_ERROR, SEVERITY_WARNING};
    size_t counts[SEVERITY_COUNT] = {0};
    size_t shown = 0;
    for (size_t rank = 0; rank < SEVERITY_COUNT; rank++) {
        Severity severity = ORDER[rank];
        for (size_t i = 0; i < reel->findings.count; i++) {
            if (reel->findings.items[i].severity != severity)
                continue;
            counts[severity]++;
            if (shown++ < max)
                print_finding(printer, &reel->findings.items[i]);
        }
    }
    size_t errors = counts[SEVERITY_ERROR];
    size_t warnings = counts[SEVERITY_WARNING];
    print(printer, STYLE_BOLD, "\nFound %s%s%s.", errors ? format_plural(errors, "error").text : "",
          errors && warnings ? " and " : "",
          warnings ? format_plural(warnings, "warning").text : "");
    if (shown > max)
        print(printer, STYLE_PLAIN, " The first %zu are above; `warpreel report` has all.", max);
    if (!print_caveat(printer, " "))
        print(printer, STYLE_PLAIN, "\n");
}
