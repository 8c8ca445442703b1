// The time of a launch, and where it came from.
#include "viz/model/launch_time.h"

#include "viz/model/format.h"

#include <string.h>

enum { CAPTION_BYTES = 190 };

uint64_t launch_time_ns(const Reel *reel, uint32_t launch) {
    const ReelEstimate *estimate = launch_estimate(reel, launch);
    const ReelLaunch *own = &reel->launches.items[launch];
    return estimate ? estimate->ns : own->outcome == LAUNCH_COMPLETED ? own->measured_ns : 0;
}

uint64_t launch_times_total_ns(const Reel *reel) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < reel->launches.count; i++) {
        uint64_t ns = launch_time_ns(reel, i);
        if (ns == 0)
            return 0;
        total += ns;
    }
    return total;
}

Phrase format_time_origin(const Reel *reel) {
    if (reel->measured_times)
        return phrase("measured on %s", reel->device_name);
    if (!*reel->gpu.name)
        return phrase("roughly estimated by an older warpreel");
    return phrase("estimated for %s%s", reel->gpu.label,
                  reel->gpu.is_calibrated ? "" : " (not calibrated)");
}

bool is_faster(const Reel *reel, uint64_t ns, const Reel *other, uint64_t other_ns) {
    return ns > 0 && (double)other_ns >= CLEAR_FACTOR * (double)ns &&
           reel->measured_times == other->measured_times && !reel_follows_incomplete(reel) &&
           !reel_follows_incomplete(other);
}

Phrase format_speedup(const Reel *reel, uint32_t launch, const Reel *other, uint32_t other_launch) {
    // Where the programs divide their work differently, only the totals can be compared.
    bool by_launch = reel->launches.count == other->launches.count;
    uint64_t own = by_launch ? launch_time_ns(reel, launch) : launch_times_total_ns(reel);
    uint64_t theirs =
        by_launch ? launch_time_ns(other, other_launch) : launch_times_total_ns(other);
    if (!is_faster(reel, own, other, theirs))
        return (Phrase){""};
    return phrase("%s× faster%s", format_factor((double)theirs / (double)own).text,
                  by_launch ? "" : " in all");
}

// The bars show the bound too, so its sentence gives way if the rest is long.
static void describe_advice(Text *out, const Reel *reel, uint32_t launch) {
    Advice advice = advice_for_launch(reel, launch);
    size_t length = strlen(advice.bound.text) + strlen(advice.problem.text) + strlen(advice.change);
    if (length <= CAPTION_BYTES || !*advice.change)
        text_print(out, "%s ", advice.bound.text);
    if (*advice.change && advice.location.source != REEL_NONE)
        text_print(out, "%s: ", format_location(reel, advice.location).text);
    text_print(out, "%s%s%s", advice.problem.text, *advice.change ? " " : "", advice.change);
}

void describe_launch_time(Text *out, const Reel *reel, uint32_t launch) {
    const char *name = reel->kernels.items[reel->launches.items[launch].kernel].name;
    uint64_t ns = launch_time_ns(reel, launch);
    if (launch_estimate(reel, launch))
        describe_advice(out, reel, launch);
    else if (ns)
        text_print(out, "%s took %s, %s.", name, format_duration(ns).text,
                   format_time_origin(reel).text);
    else
        text_print(out, "Launch %u, %s, has no %s.", launch, name,
                   reel->measured_times ? "measured time" : "estimate of its time");
}

const char *launch_why_no_estimate(const Reel *reel, uint32_t launch) {
    if (reel->launches.items[launch].outcome == LAUNCH_ABANDONED)
        return "This launch did not complete, so it has no time. Trace the program without "
               "--sample to get one.";
    if (reel->launches.items[launch].outcome != LAUNCH_COMPLETED)
        return "This launch did not complete, so it has no time. Fix what stopped it, and trace "
               "the program again.";
    if (reel->measured_times)
        return "This launch ran on a real GPU. Its bounds, its warps and its place on the roofline "
               "need the CPU engine: trace the program with `warpreel run --engine cpu`.";
    return *reel->gpu.name ? "This launch has no estimate of its time."
                           : "This reel has no estimate of time, because an older warpreel made "
                             "it. Trace the program again to get one.";
}
