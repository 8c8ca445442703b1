#include "tracer/report/advice.h"

#include "tracer/report/printer.h"
#include "tracer/report/remedies.h"
#include "tracer/report/remedy_parts.h"
#include "tracer/report/totals.h"

enum {
    MANY_LAUNCHES = 16,
    NOTABLE_COPY_BYTES = 1 << 20, // a program that copies less is too small to judge
};

// A unit that is busy for this much of the time is near its limit.
static const double NEAR_PEAK = 0.7;

static const struct {
    const char *sentence;
    bool is_peak; // it is the rate of a unit, which no kernel can pass
} BOUND_WORDS[BOUND_COUNT] = {
    [BOUND_LAUNCH] = {.sentence = "Starting the kernel takes longer than its work."},
    [BOUND_LATENCY] = {.sentence =
                           "Warps spend most of the time waiting for their loads to arrive."},
    [BOUND_DEPENDENCES] = {.sentence = "Warps spend most of the time in chains of instructions "
                                       "that each wait for the one before."},
    [BOUND_DRAM] = {.sentence =
                        "The time goes into moving data to and from DRAM, the GPU's main memory.",
                    .is_peak = true},
    [BOUND_L2] = {.sentence = "The time goes into moving data between the SMs and the L2 cache.",
                  .is_peak = true},
    [BOUND_L1] = {.sentence =
                      "Loads and stores queue for the L1 cache and shared memory of their SM.",
                  .is_peak = true},
    [BOUND_ISSUE] =
        {.sentence = "The time goes into running instructions, and not into waiting for memory.",
         .is_peak = true},
    [BOUND_FP64] = {.sentence = "Warps queue for the units that do double-precision arithmetic.",
                    .is_peak = true},
    [BOUND_SPECIAL] = {.sentence =
                           "Warps queue for the units that do reciprocals, roots, exponentials and "
                           "conversions.",
                       .is_peak = true},
    [BOUND_TENSOR] = {.sentence = "Warps queue for the tensor cores.", .is_peak = true},
    [BOUND_CONSTANT] = {.sentence = "Warps queue for constant memory."},
    [BOUND_ATOMICS] = {.sentence = "Atomic updates queue for global memory."},
    [BOUND_WAITS] =
        {.sentence = "Threads spend most of the time waiting for each other, at a flag or a lock."},
    [BOUND_LINK] = {.sentence =
                        "It reads or writes host memory directly, over the link to the host."},
    [BOUND_BLOCKS] = {.sentence = "Blocks end faster than the GPU can start new ones."},
};

static const Advice NO_ADVICE = {
    .change = "", .name = "", .location = {REEL_NONE, 0}, .speedup = 1};

const ReelLine *profile_costliest_line(const ReelProfile *profile, Bound bound) {
    const ReelLine *costliest = NULL;
    for (size_t i = 0; i < profile->lines.count; i++)
        if (profile->lines.items[i].bound_ns[bound] > (costliest ? costliest->bound_ns[bound] : 0))
            costliest = &profile->lines.items[i];
    return costliest;
}

static Phrase why_no_change(const Reel *reel, size_t index) {
    WhatIf what_if = what_if_begin(reel, index);
    const ReelEstimate *estimate = what_if.estimate;
    const ReelGpu *gpu = &reel->gpu;
    Bound bound = estimate->limited_by;
    if (bound == BOUND_LAUNCH)
        return phrase(
            "It is too small to say what would make it faster. A larger input would show more.");
    if (BOUND_WORDS[bound].is_peak && estimate->sms_used >= NEAR_PEAK * gpu->sm_count &&
        (double)estimate->bound_ns[bound] >= NEAR_PEAK * (double)estimate->ns)
        return phrase("It is near the hardware's limit for the work that it does.");
    if (what_if.kernel->is_library)
        return phrase("It is a library's kernel, so the library chooses its code and its blocks.");
    if ((BOUNDS_OF_WAITING | BOUND_BIT(WAITS)) & 1U << bound &&
        wait_pattern(&what_if) == WAITS_GRID_BARRIER)
        return phrase("All blocks meet at a barrier, which needs a few trips to memory each time. "
                      "A new launch in its place usually costs more, so try to meet less often.");
    return phrase("None of the usual changes would gain much at this size.");
}

Advice advice_withheld(void) {
    Advice advice = NO_ADVICE;
    advice.bound = phrase("Its counts and its time may be far from a full run's.");
    advice.problem = phrase("There is no advice, because its branches or addresses may depend on "
                            "data that --sample left incomplete.");
    return advice;
}

Advice advice_for_launch(const Reel *reel, size_t index) {
    const ReelEstimate *estimate = launch_estimate(reel, index);
    Advice best = NO_ADVICE;
    if (!estimate)
        return best;
    if (reel->launches.items[index].follows_incomplete)
        return advice_withheld();
    for (Remedy remedy = 0; remedy < REMEDY_COUNT && estimate->limited_by != BOUND_LAUNCH;
         remedy++) {
        Advice advice = remedy_try(reel, index, remedy);
        if (advice.speedup >= NOTABLE_SPEEDUP && advice.speedup > best.speedup)
            best = advice;
    }
    best.bound = phrase("%s", BOUND_WORDS[estimate->limited_by].sentence);
    if (!*best.change)
        best.problem = why_no_change(reel, index);
    return best;
}

static Advice merge_launches(const Reel *reel, const RunTotals *totals) {
    Advice advice = NO_ADVICE;
    uint64_t count = 0, overhead_ns = 0;
    for (size_t i = 0; i < reel->launches.count; i++) {
        const ReelEstimate *estimate = launch_estimate(reel, i);
        if (!estimate || estimate->limited_by != BOUND_LAUNCH)
            continue;
        // One launch has to remain.
        overhead_ns += count++ > 0 ? estimate->bound_ns[BOUND_LAUNCH] : 0;
        if (count == MANY_LAUNCHES)
            advice.location = reel->launches.items[i].host;
    }
    if (count < MANY_LAUNCHES || overhead_ns >= totals->kernel_ns)
        return NO_ADVICE;
    advice.problem = phrase("%s are so small that starting them takes longer than their work.",
                            format_plural(count, "launch").text);
    advice.change = "Do more in each launch: merge kernels, or move the loop into the kernel where "
                    "blocks need not wait for each other.";
    advice.name = "merge-launches";
    advice.speedup = (double)totals->kernel_ns / (double)(totals->kernel_ns - overhead_ns);
    return advice;
}

// Its speedup is 1, since the counts do not say which copies could go.
static Advice copy_less(const Reel *reel, const RunTotals *totals) {
    Advice advice = NO_ADVICE;
    if (totals->copy_ns <= totals->kernel_ns || totals->copy_bytes < NOTABLE_COPY_BYTES ||
        reel->operations_omitted > 0)
        return advice;
    advice.problem =
        phrase("Copying %s between the host and the GPU takes %s%s, longer than the kernels.",
               phrase_bytes(totals->copy_bytes).text, reel->measured_times ? "" : "an estimated ",
               phrase_duration(totals->copy_ns).text);
    advice.change = "Keep data on the GPU for as long as you can.";
    advice.name = "copy-less";
    return advice;
}

Advice advice_for_program(const Reel *reel) {
    RunTotals totals = totals_of(reel);
    if (totals.kernel_ns == 0 || totals.stopped_launches > 0 || reel_follows_incomplete(reel))
        return NO_ADVICE;
    Advice copies = copy_less(reel, &totals), launches = merge_launches(reel, &totals);
    return *copies.change || launches.speedup < NOTABLE_SPEEDUP ? copies : launches;
}

Phrase format_gain(const Advice *advice) {
    double speedup = advice->speedup;
    return speedup >= 10  ? phrase("10 times as fast, or more")
           : speedup >= 3 ? phrase("about %.0f times as fast", speedup)
                          : phrase("about %.1f times as fast", speedup);
}
