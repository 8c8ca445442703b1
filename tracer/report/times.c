// The sections about time: which GPU, a launch's time and advice, and the figures behind them.
#include "tracer/report/remedies.h"
#include "tracer/report/sections.h"

#include <string.h>

enum { BAR_COLUMNS = 32, LEAST_BOUND_PERCENT = 5 };

void print_gpu(const Printer *printer) {
    const ReelGpu *gpu = &printer->reel->gpu;
    if (!*gpu->name || printer->reel->launches.count == 0)
        return;
    print_paragraph(printer, 0, "Times are estimates for %s (--gpu %s).%s", gpu->label, gpu->name,
                    gpu->is_calibrated
                        ? ""
                        : "\nThis GPU is not calibrated: it is described from published figures.");
}

Phrase format_group_time(const LaunchGroup *group) {
    const ReelEstimate *estimate = &group->profile.estimate;
    if (group_time(group) > 0)
        return phrase("measured %s%s", phrase_duration(group_time(group)).text,
                      group->launch_count > 1 && !group->summed ? " on average" : "");
    if (group->estimates.sum.ns == 0)
        return (Phrase){0};
    return phrase("estimated %s, limited by %s", phrase_duration(estimate->ns).text,
                  BOUNDS[estimate->limited_by].label);
}

// A sum gets the advice of the slowest launch among those with its main bound.
Advice group_advice(const Reel *reel, const LaunchGroup *group) {
    const EstimateTotal *total = &group->estimates;
    if (total->sum.ns == 0)
        return advice_for_launch(reel, group->first);
    if (group->follows_incomplete)
        return advice_withheld();
    Advice advice = advice_for_launch(reel, total->typical[total->sum.limited_by]);
    if (group->summed) {
        double share = (double)total->limited_ns[total->sum.limited_by] / (double)total->sum.ns;
        double speedup = 1 / (1 - share + share / advice.speedup);
        advice.speedup = speedup >= NOTABLE_SPEEDUP ? speedup : 1;
    }
    return advice;
}

void print_advice(const Printer *printer, int indent, const Advice *advice) {
    if (advice->speedup == 1) {
        print_paragraph(printer, indent, "%s%s%s", advice->problem.text, *advice->change ? " " : "",
                        advice->change);
        return;
    }
    if (advice->location.source != REEL_NONE) {
        print(printer, STYLE_YELLOW, "%*s%s  ", indent, "",
              phrase_location(printer->reel, advice->location).text);
        print_source_line(printer, advice->location);
    }
    print_paragraph(printer, indent, "%s", advice->problem.text);
    print_paragraph(printer, indent, "Try this: %s\nBy a rough estimate, that could make it %s.",
                    advice->change, format_gain(advice).text);
}

void print_program_advice(const Printer *printer, int indent) {
    Advice advice = advice_for_program(printer->reel);
    if (*advice.change)
        print_advice(printer, indent, &advice);
}

void print_bounds(const Printer *printer, const ReelEstimate *estimate, bool all) {
    print(printer, STYLE_FAINT,
          "\n  The time that each bound alone would need. They overlap, except for the launch:\n");
    bool is_shown[BOUND_COUNT] = {0};
    for (size_t row = 0; row < BOUND_COUNT; row++) {
        size_t most = BOUND_COUNT;
        for (size_t bound = 0; bound < BOUND_COUNT; bound++)
            if (!is_shown[bound] &&
                (most == BOUND_COUNT || estimate->bound_ns[bound] > estimate->bound_ns[most]))
                most = bound;
        is_shown[most] = true;
        double share = (double)estimate->bound_ns[most] / (double)estimate->ns;
        if (share == 0 || (!all && 100 * share < LEAST_BOUND_PERCENT))
            return;
        char bar[BAR_COLUMNS + 1] = {0};
        memset(bar, '#', share < 1 ? (size_t)(share * BAR_COLUMNS + 0.5) : BAR_COLUMNS);
        print(printer, STYLE_PLAIN, "  %-22s %9s", BOUNDS[most].label,
              phrase_duration(estimate->bound_ns[most]).text);
        print(printer, most == estimate->limited_by ? STYLE_YELLOW : STYLE_FAINT, "%s%s\n",
              *bar ? "   " : "", bar);
    }
}

void print_figure(const Printer *printer, const char *name, Phrase value, Phrase meaning) {
    print(printer, STYLE_PLAIN, "  %-20s %11s", name, value.text);
    print(printer, STYLE_FAINT, "   %s\n", meaning.text);
}

static void print_hits(const Printer *printer, const char *name, uint64_t hits, uint64_t sectors) {
    if (sectors > 0)
        print_figure(printer, name, phrase("%.0f%%", 100 * (double)hits / (double)sectors),
                     phrase("of %s read", format_plural(sectors, "sector").text));
}

static void print_traffic(const Printer *printer, const ReelEstimate *estimate) {
    print_hits(printer, "L1 hits", estimate->l1_read_sectors - estimate->l2_read_sectors,
               estimate->l1_read_sectors);
    print_hits(printer, "L2 hits", estimate->l2_read_hits, estimate->l2_read_sectors);
    print_figure(printer, "DRAM reads", phrase_bytes(estimate->dram_read_bytes),
                 phrase("and %s of writes; the kernel touches %s",
                        phrase_bytes(estimate->dram_write_bytes).text,
                        phrase_bytes(estimate->footprint_bytes).text));
    if (estimate->dram_read_bytes > 0)
        print_figure(printer, "reuse", phrase("%.1f", estimate_reuse(estimate)),
                     phrase("bytes loaded by threads for each byte read from DRAM"));
}

static void print_arithmetic(const Printer *printer, const ReelEstimate *estimate) {
    const ReelGpu *gpu = &printer->reel->gpu;
    Phrase doubles = phrase(", %s of them double", format_count(estimate->double_flops).text);
    Phrase tensor =
        phrase(", %s of them on tensor cores", format_count(estimate->tensor_flops).text);
    print_figure(printer, "flops", format_count(estimate->flops),
                 phrase("floating-point operations%s%s", estimate->double_flops ? doubles.text : "",
                        estimate->tensor_flops ? tensor.text : ""));
    if (estimate_intensity(estimate) == 0 || gpu->dram_mb_per_s == 0)
        return;
    double peak = (double)estimate_peak(estimate, gpu).mflops;
    print_figure(printer, "arithmetic intensity", phrase("%.2f", estimate_intensity(estimate)),
                 phrase("flops for each byte; the GPU's peak needs %.1f",
                        peak / (double)gpu->dram_mb_per_s));
}

void print_estimate_figures(const Printer *printer, const LaunchGroup *group) {
    const ReelEstimate *estimate = &group->profile.estimate;
    const ReelGpu *gpu = &printer->reel->gpu;
    print(printer, STYLE_PLAIN, "\n");
    print_traffic(printer, estimate);
    print_arithmetic(printer, estimate);
    if (group->summed)
        print(printer, STYLE_FAINT, "  In the slowest, launch %zu:\n", group->estimates.slowest);
    print_figure(printer, "occupancy", phrase("%.0f%%", 100 * estimate_occupancy(estimate, gpu)),
                 phrase("%u of %u warps, limited by %s", estimate->resident_warps, gpu->sm_warps,
                        OCCUPANCY_LIMITS[estimate->occupancy_limit].label));
    print_figure(printer, "SMs at work", format_count(estimate->sms_used),
                 phrase("of %u, each with room for %s", gpu->sm_count,
                        format_plural(estimate->blocks_per_sm, "block").text));
    print_figure(printer, "registers", format_count(estimate->registers),
                 phrase("for each thread, estimated"));
}
