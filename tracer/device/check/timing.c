#include "tracer/device/check/timing.h"

#include "tracer/base/text.h"
#include "tracer/device/check/history.h"
#include "tracer/device/check/host_clock.h"

#include <stdlib.h>

// A read that may be a stop time.
typedef struct {
    bool is_set;
    uint32_t start_site, site;
    StreamOperation operation; // that was not waited for
    uint32_t later_reads;      // while it still was not
    bool has_more_work;        // issued while it still was not
    bool has_copied;           // since it was
    bool follows_incomplete;   // the host had seen data that --sample left incomplete
} SuspectRead;

typedef struct ThreadTiming {
    ClockReads clock;
    bool has_read;
    uint32_t read_site;
    // Since that read: the first operation after the last wait for one, and the last operation.
    bool has_issued;
    StreamOperation oldest, newest;
    SuspectRead suspect;
} ThreadTiming;

static ThreadTiming *timing_of(HostTiming *timing, uint32_t thread) {
    uint64_t *index = map_insert(&timing->by_thread, thread);
    if (*index == 0) {
        (void)LIST_ADD(timing->threads);
        *index = timing->threads.count;
    }
    return &timing->threads.items[*index - 1];
}

static bool is_pending(const HostTiming *timing, const StreamOperation *operation) {
    const CudaStream *stream = streams_at(timing->streams, operation->epoch.stream);
    return operation->epoch.number > stream->awaited && operation->epoch.number > stream->signalled;
}

static bool is_same_call(const HostTiming *timing, uint32_t site, uint32_t other) {
    CallSites *sites = &timing->diagnostics->sites;
    return call_sites_hash_lines(sites, site) == call_sites_hash_lines(sites, other);
}

// One more read makes a pair, which times host work. Two more are a stop time and then such a pair.
static void settle(HostTiming *timing, SuspectRead *suspect) {
    bool is_stop_time = suspect->is_set && (suspect->later_reads == 0 || suspect->later_reads == 2);
    suspect->is_set = false;
    if (!is_stop_time)
        return;
    const char *what = suspect->operation.what;
    ReelFinding finding = host_finding(
        FINDING_UNSYNCHRONIZED_TIMING,
        text_format("The host reads its clock without waiting for the %s that it has just started. "
                    "On a GPU that measures the time to queue the %s, not the time to run it.",
                    what, what),
        "Call cudaDeviceSynchronize, or cudaStreamSynchronize, before reading the clock. Or time "
        "the work with two events.");
    diagnostics_add_place(timing->diagnostics, &finding, suspect->site,
                          alloc_string("the clock is read here"));
    diagnostics_add_place(timing->diagnostics, &finding, suspect->operation.site,
                          text_format("this %s may still be running", what));
    if (suspect->follows_incomplete)
        reel_withhold_finding(timing->diagnostics->reel, &finding);
    else
        reel_add_finding(timing->diagnostics->reel, finding);
}

static void note_issue(HostTiming *timing, ThreadTiming *own, const StreamOperation *operation) {
    SuspectRead *suspect = &own->suspect;
    if (suspect->is_set && is_pending(timing, &suspect->operation))
        suspect->has_more_work = true;
    else if (!suspect->has_more_work)
        settle(timing, suspect);
    if (!own->has_issued || !is_pending(timing, &own->oldest))
        own->oldest = *operation;
    own->newest = *operation;
    own->has_issued = true;
}

void timing_note_call(HostTiming *timing, uint32_t thread, TimingCall call,
                      const StreamOperation *operation) {
    ThreadTiming *own = timing_of(timing, thread);
    if (call != TIMING_POLL)
        clock_reads_add_work(&own->clock);
    if (!timing->is_enabled)
        return;
    if (call == TIMING_ISSUE)
        note_issue(timing, own, operation);
    else if (call == TIMING_COPY)
        own->suspect.has_copied = true;
    else
        *own = (ThreadTiming){.clock = own->clock};
}

// A read at the line of the earlier start time begins the next pass of a loop, and excuses nothing.
static void judge_suspect(HostTiming *timing, ThreadTiming *own, uint32_t site) {
    SuspectRead *suspect = &own->suspect;
    bool is_waited_for = !is_pending(timing, &suspect->operation);
    if (is_same_call(timing, site, suspect->start_site) ||
        (is_waited_for && suspect->has_copied && !suspect->has_more_work) ||
        (!is_waited_for && own->has_issued))
        settle(timing, suspect);
    else if (is_waited_for)
        suspect->is_set = false;
    else
        suspect->later_reads++;
}

void timing_note_read(HostTiming *timing, uint32_t thread, uint32_t site) {
    ThreadTiming *own = timing_of(timing, thread);
    clock_reads_add(&own->clock, site);
    if (!timing->is_enabled)
        return;
    bool ends_interval = own->has_read && own->has_issued;
    if (own->suspect.is_set)
        judge_suspect(timing, own, site);
    // A loop that reads the clock at one line shows its progress, or runs for a set time.
    if (ends_interval && is_pending(timing, &own->oldest) && is_pending(timing, &own->newest) &&
        !is_same_call(timing, site, own->read_site))
        own->suspect =
            (SuspectRead){true, own->read_site, site, .operation = own->newest,
                          .follows_incomplete = timing->diagnostics->reel->host_saw_incomplete};
    own->has_read = true;
    own->read_site = site;
    own->has_issued = false;
}

void timing_check_events(HostTiming *timing, uint32_t site, const CudaEvent *start,
                         const CudaEvent *end) {
    if (!timing->is_enabled || (streams_event_is_awaited(timing->streams, start) &&
                                streams_event_is_awaited(timing->streams, end)))
        return;
    ReelFinding finding = host_finding(
        FINDING_UNSYNCHRONIZED_TIMING,
        alloc_string("cudaEventElapsedTime is called without waiting for its events. On a GPU it "
                     "fails with cudaErrorNotReady, and gives no time, unless the work has "
                     "happened to end."),
        "Call cudaEventSynchronize on the later event first.");
    diagnostics_add_place(timing->diagnostics, &finding, site,
                          alloc_string("the time is asked for here"));
    reel_add_host_finding(timing->diagnostics->reel, finding);
}

void timing_finish(HostTiming *timing) {
    for (size_t i = 0; !timing->diagnostics->has_stopped && i < timing->threads.count; i++)
        settle(timing, &timing->threads.items[i].suspect);
    for (size_t i = 0; !timing->diagnostics->reel->measured_times && i < timing->threads.count; i++)
        clock_reads_report(&timing->threads.items[i].clock, &timing->diagnostics->sites);
}

void timing_free(HostTiming *timing) {
    for (size_t i = 0; i < timing->threads.count; i++)
        clock_reads_free(&timing->threads.items[i].clock);
    free(timing->threads.items);
    map_free(&timing->by_thread);
}
