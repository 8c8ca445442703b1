// Whole runs are compared, since one job may take a different number of launches in each.
#include "tracer/report/verdict.h"

#include "tracer/base/numbers.h"
#include "tracer/base/text.h"
#include "tracer/report/advice.h"
#include "tracer/report/totals.h"
#include "tracer/report/what_if.h"

#include <math.h>
#include <string.h>

typedef struct {
    char letter;
    const Reel *reel;
    RunTotals totals;
} Side;

// A count that can explain a change in some bounds.
typedef struct {
    unsigned bounds;
    const char *name;
    uint64_t count;
    bool more_is_better;
    bool is_traffic; // a few of these cannot matter in a kernel of many instructions
} Reason;

enum { REASON_COUNT = 19 };

typedef struct {
    Reason items[REASON_COUNT];
} Reasons;

// Of two that changed about as much, the earlier is named.
static Reasons reasons_of(const RunTotals *totals) {
    const Counters *counters = &totals->counters;
    const ReelEstimate *sum = &totals->estimates.sum;
    unsigned of_l1 = BOUND_BIT(L1), of_latency = BOUND_BIT(LATENCY);
    return (Reasons){{
        {BOUND_BIT(LAUNCH), "launches", .count = totals->launches},
        {BOUND_BIT(BLOCKS), "blocks", .count = totals->blocks},
        {BOUNDS_OF_WAITING, "warps running at once",
         .count = (uint64_t)sum->resident_warps * sum->sms_used, .more_is_better = true},
        {BOUNDS_OF_AN_SM, "SMs at work", .count = sum->sms_used, .more_is_better = true},
        {BOUND_BIT(DRAM), "bytes moved by DRAM",
         .count = sum->dram_read_bytes + sum->dram_write_bytes},
        {BOUND_BIT(L2), "sectors moved through L2",
         .count = sum->l2_read_sectors + sum->l2_write_sectors},
        {of_latency, "global load requests", .count = counters->global_load.requests},
        {of_l1 | of_latency, "sectors of global loads and stores",
         .count = counters->global_load.sectors + counters->global_store.sectors,
         .is_traffic = true},
        {of_l1, "bank conflicts",
         .count = counters->shared_load.bank_conflicts + counters->shared_store.bank_conflicts,
         .is_traffic = true},
        {of_l1, "wavefronts of shared memory",
         .count = counters->shared_load.wavefronts + counters->shared_store.wavefronts,
         .is_traffic = true},
        {of_l1, "colliding shared atomics", .count = counters->shared_atomic.collisions,
         .is_traffic = true},
        {of_l1 | of_latency, "requests to local memory", .count = counters->local_requests,
         .is_traffic = true},
        {BOUND_BIT(ATOMICS), "global atomic updates", .count = counters->global_atomic.operations},
        {BOUND_BIT(ATOMICS), "global atomics that collide in a warp",
         .count = counters->global_atomic.collisions, .is_traffic = true},
        {BOUND_BIT(WAITS), "steps in the longest chain (span)", .count = totals->span},
        {BOUND_BIT(FP64), "double-precision operations", .count = sum->double_flops},
        {BOUND_BIT(TENSOR), "operations on tensor cores", .count = sum->tensor_flops},
        {BOUND_BIT(CONSTANT), "constant loads", .count = counters->constant_requests},
        {BOUND_BIT(ISSUE) | BOUND_BIT(DEPENDENCES), "warp instructions",
         .count = counters->warp_instructions},
    }};
}

// The bound that falls most. One that limits a launch of the slower run counts for more.
static Bound changed_bound(const EstimateTotal *slow, const EstimateTotal *fast) {
    Bound changed = slow->sum.limited_by;
    double most = 0;
    for (Bound bound = 0; bound < BOUND_COUNT; bound++) {
        double before = (double)slow->sum.bound_ns[bound];
        double weight = bound == slow->sum.limited_by                          ? 2
                        : bound == BOUND_LAUNCH || slow->limited_ns[bound] > 0 ? 1
                                                                               : 0.5;
        double drop = weight * (before - (double)fast->sum.bound_ns[bound]);
        if (drop > most) {
            most = drop;
            changed = bound;
        }
    }
    return changed;
}

static void add_reason(Text *text, Bound bound, const Side *slow, const Side *fast) {
    Reasons before = reasons_of(&slow->totals), after = reasons_of(&fast->totals);
    const Reason *best = NULL;
    double best_factor = 1;
    for (const Reason *reason = before.items; reason < before.items + REASON_COUNT; reason++) {
        double floor =
            reason->is_traffic ? (double)slow->totals.counters.warp_instructions / 20 : 0;
        double factor = fmax((double)reason->count + floor, 1) /
                        fmax((double)after.items[reason - before.items].count + floor, 1);
        factor = reason->more_is_better ? 1 / factor : factor;
        if ((reason->bounds & 1U << bound) && factor >= CLEAR_FACTOR * best_factor) {
            best = reason;
            best_factor = factor;
        }
    }
    if (best)
        text_print(text, " The count of %s is %s in %c, and %s in %c.", best->name,
                   format_count(best->count).text, slow->letter,
                   format_count(after.items[best - before.items].count).text, fast->letter);
}

static void print_why(const Printer *printer, const Side *slow, const Side *fast) {
    const EstimateTotal *before = &slow->totals.estimates, *after = &fast->totals.estimates;
    Bound bound = changed_bound(before, after);
    if (before->sum.bound_ns[bound] <= after->sum.bound_ns[bound])
        return;
    Text text = {0};
    text_print(&text, "Why: the time spent on %s falls from %s in %c to %s in %c.",
               BOUNDS[bound].label, phrase_duration(before->sum.bound_ns[bound]).text, slow->letter,
               phrase_duration(after->sum.bound_ns[bound]).text, fast->letter);
    add_reason(&text, bound, slow, fast);
    if (before->limited_ns[bound] > 0) {
        const ReelLaunch *launch = &slow->reel->launches.items[before->typical[bound]];
        const ReelLine *line =
            profile_costliest_line(&slow->reel->profiles.items[launch->profile], bound);
        if (line)
            text_print(&text, " In %c, look at %s.", slow->letter,
                       phrase_location(slow->reel, line->location).text);
    }
    print_paragraph(printer, 0, "%s", text_string(&text));
    text_free(&text);
}

static const char *gpu_of(const Reel *reel) {
    return reel->measured_times ? reel->device_name : reel->gpu.label;
}

// Returns whether the run has a time.
static bool print_time(const Printer *printer, const Side *side) {
    const RunTotals *totals = &side->totals;
    const Reel *reel = side->reel;
    const char *lack = totals->launches == 0           ? "no kernel ran"
                       : totals->stopped_launches > 0  ? "a kernel did not run to its end"
                       : reel->ending != ENDING_EXITED ? "the program did not run to its end"
                       : reel_follows_incomplete(reel)
                           ? "a kernel's path may depend on data that --sample left incomplete"
                       : totals->kernel_ns == 0 ? "the reel holds no estimate. Record it again"
                                                : NULL;
    Phrase time = phrase_duration(totals->kernel_ns);
    if (lack)
        print_paragraph(printer, 0, "%c has no time to compare: %s.", side->letter, lack);
    else if (reel->measured_times)
        print_paragraph(printer, 0, "%c's kernels take %s, measured on %s.", side->letter,
                        time.text, gpu_of(reel));
    else
        print_paragraph(printer, 0, "%c's kernels take an estimated %s on %s%s, limited by %s.",
                        side->letter, time.text, gpu_of(reel),
                        reel->gpu.is_calibrated ? "" : " (not calibrated)",
                        BOUNDS[totals->estimates.sum.limited_by].label);
    return !lack;
}

// Above 1 if B is faster.
static double factor_of(uint64_t first_ns, uint64_t second_ns) {
    return (double)first_ns / (double)second_ns;
}

// The side that is clearly faster, or -1.
static int winner_of(double factor) {
    return factor >= CLEAR_FACTOR ? 1 : factor <= 1 / CLEAR_FACTOR ? 0 : -1;
}

static Phrase format_outcome(double factor, bool is_measured) {
    const char *basis = is_measured ? "as measured" : "by the estimate";
    if (winner_of(factor) < 0)
        return phrase("A and B are too close to call, %s", basis);
    double larger = fmax(factor, 1 / factor);
    return phrase("%c is faster: %.*f times as fast as %c, %s", 'A' + winner_of(factor),
                  larger < 10, larger, 'B' - winner_of(factor), basis);
}

// Only where copies, memsets or overlapping streams differ, and change the answer.
static void print_whole_timeline(const Printer *printer, const Side sides[2], double of_kernels) {
    uint64_t first = sides[0].totals.busy_ns, second = sides[1].totals.busy_ns;
    double kernels_gap = (double)sides[0].totals.kernel_ns - (double)sides[1].totals.kernel_ns;
    double other_gap = fabs((double)first - (double)second - kernels_gap);
    if (first == 0 || second == 0 ||
        other_gap < (CLEAR_FACTOR - 1) * (double)smaller(first, second) ||
        winner_of(factor_of(first, second)) == winner_of(of_kernels))
        return;
    print_paragraph(printer, 0,
                    "With copies, and with streams that overlap, the GPU is busy for %s in A and "
                    "%s in B. Then %s. A copies %s between the host and the GPU, and B %s.",
                    phrase_duration(first).text, phrase_duration(second).text,
                    format_outcome(factor_of(first, second), sides[0].reel->measured_times).text,
                    phrase_bytes(sides[0].totals.copy_bytes).text,
                    phrase_bytes(sides[1].totals.copy_bytes).text);
}

Phrase verdict_print(const Printer *printer, const Reel *const reels[2]) {
    Side sides[2] = {{'A', reels[0], totals_of(reels[0])}, {'B', reels[1], totals_of(reels[1])}};
    bool has_first = print_time(printer, &sides[0]);
    if (!print_time(printer, &sides[1]) || !has_first)
        return (Phrase){0};
    bool is_measured = reels[0]->measured_times;
    if (is_measured != reels[1]->measured_times) {
        print_paragraph(printer, 0,
                        "One time is measured and the other is estimated, so they do not say which "
                        "program is faster. Run both on one engine.");
        return (Phrase){0};
    }
    double factor = factor_of(sides[0].totals.kernel_ns, sides[1].totals.kernel_ns);
    bool gpus_differ = strcmp(gpu_of(reels[0]), gpu_of(reels[1])) != 0;
    Phrase verdict = phrase("%s%s.", format_outcome(factor, is_measured).text,
                            gpus_differ ? ", but on different GPUs" : "");
    print(printer, STYLE_BOLD, "%s\n", verdict.text);
    int winner = winner_of(factor);
    if (gpus_differ)
        print_paragraph(printer, 0, "To compare the programs, run both for one GPU.");
    else if (winner >= 0)
        print_why(printer, &sides[!winner], &sides[winner]);
    else if (!is_measured && sides[0].totals.estimates.sum.limited_by == BOUND_LAUNCH &&
             sides[1].totals.estimates.sum.limited_by == BOUND_LAUNCH)
        print_paragraph(printer, 0, "Both are too small to tell apart. Try a larger input.");
    print_whole_timeline(printer, sides, factor);
    for (size_t i = 0; i < 2; i++)
        if (reel_has_errors(reels[i]))
            print(printer, STYLE_RED, "%c has errors, which `warpreel report` shows.\n",
                  sides[i].letter);
    return verdict;
}
