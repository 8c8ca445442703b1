// The one sentence under each stop, computed from its events.
#include "tracer/base/map.h"
#include "tracer/model/memory_cost.h"
#include "viz/model/describe.h"
#include "viz/model/request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMED_ARRAYS = 3 };

// The cells that a round reads, writes or updates.
typedef struct {
    Map cells, arrays;
    const ReelArray *named[NAMED_ARRAYS];
} AccessTally;

typedef struct {
    AccessTally tallies[3]; // by event kind, from EVENT_LOAD
    uint32_t receivers;     // of another lane's value
    int distance;           // to that lane, from the first taker
    bool same_distance, same_way, same_source;
    uint32_t source;
} RoundActivity;

static void tally_access(AccessTally *tally, const BlockRecording *recording,
                         const ReelEvent *event) {
    const ReelArray *array = NULL;
    EACH_LANE(lane, event->space == SPACE_LOCAL ? 0 : event->mask) {
        uint64_t address = reel_lane(&recording->block, event, lane)->address;
        if (!array || address - array->address >= array->size) {
            array = recording_array(recording, event->space, address);
            size_t known = tally->arrays.count;
            map_insert(&tally->arrays, (uintptr_t)array);
            if (tally->arrays.count > known && known < NAMED_ARRAYS)
                tally->named[known] = array;
        }
        for (uint32_t byte = 0; byte < event->width; byte += event->value_size)
            map_insert(&tally->cells, (address + byte) * SPACE_COUNT + event->space);
    }
}

static void tally_shuffle(RoundActivity *activity, const BlockRecording *recording,
                          const ReelEvent *event) {
    EACH_LANE(lane, event->mask) {
        uint32_t source = (uint32_t)reel_lane(&recording->block, event, lane)->address;
        int distance = (int)source - (int)lane;
        if (distance == 0)
            continue;
        if (activity->receivers++ == 0) {
            activity->distance = distance;
            activity->source = source;
            activity->same_distance = activity->same_way = activity->same_source = true;
        }
        activity->same_distance &= abs(distance) == abs(activity->distance);
        activity->same_way &= distance == activity->distance;
        activity->same_source &= source == activity->source;
    }
}

static Phrase name_arrays(const AccessTally *tally) {
    const char *first = format_array(tally->named[0]), *second = format_array(tally->named[1]);
    return tally->arrays.count == 1   ? phrase("%s", first)
           : tally->arrays.count == 2 ? phrase("%s and %s", first, second)
           : tally->arrays.count == NAMED_ARRAYS
               ? phrase("%s, %s and %s", first, second, format_array(tally->named[2]))
               : plural_words(tally->arrays.count, "array");
}

static Phrase name_sources(const RoundActivity *activity) {
    int distance = abs(activity->distance);
    if (activity->same_way)
        return phrase("the lane %d %s", distance, activity->distance < 0 ? "below" : "above");
    if (activity->same_source)
        return phrase("lane %u", activity->source);
    return activity->same_distance ? phrase("the lane %d away", distance) : phrase("another lane");
}

// "read 4 cells of tree and write 4"
static void describe_activity(Text *out, const RoundActivity *activity, uint32_t busy) {
    const char *ending = busy == 1 ? "s" : "";
    bool all_receive = activity->receivers >= busy;
    static const char *const VERBS[] = {"read", "write", "atomically update"};
    Phrase clauses[4], read = name_arrays(&activity->tallies[0]);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(VERBS); i++) {
        const AccessTally *tally = &activity->tallies[i];
        if (i == 1 && all_receive)
            clauses[count++] =
                phrase("take%s a value from %s", ending, name_sources(activity).text);
        if (tally->cells.count == 0)
            continue;
        bool same_arrays =
            i > 0 && count == 1 && !all_receive && strcmp(read.text, name_arrays(tally).text) == 0;
        clauses[count++] =
            same_arrays
                ? phrase("%s%s %s", VERBS[i], ending, count_words(tally->cells.count).text)
                : phrase("%s%s %s of %s", VERBS[i], ending,
                         plural_words(tally->cells.count, "cell").text, name_arrays(tally).text);
    }
    for (size_t i = 0; i < count; i++)
        text_print(out, "%s%s", i == 0 ? " " : i + 1 == count ? " and " : ", ", clauses[i].text);
    if (activity->receivers > 0 && !all_receive)
        text_print(out, ", and %s of them take%s a value from %s",
                   count_words(activity->receivers).text, activity->receivers == 1 ? "s" : "",
                   name_sources(activity).text);
}

static void describe_idle(Text *out, const BlockRecording *recording, const BlockRound *round) {
    uint32_t idle = recording->threads - round->busy, waiting = 0;
    for (uint32_t position = round->first; position <= round->last; position++) {
        const ReelEvent *event = recording_event(recording, position);
        if (event->kind == EVENT_BARRIER)
            waiting += lanes_count(event->mask & ~round->busy_lanes[event->warp]);
    }
    if (idle == 0)
        text_print(out, ".");
    else if (idle == 1)
        text_print(out, "; the other one %s.", waiting ? "waits at the barrier" : "is idle");
    else
        text_print(out, "; the other %s %s.", count_words(idle).text,
                   waiting == idle ? "wait at the barrier" : "are idle");
}

void describe_round(Text *out, const BlockRecording *recording, const BlockRound *round) {
    Phrase name = format_round_name(recording, round);
    if (round->phase != REEL_NONE)
        text_print(out, "%s, %s: ", recording->reel->phases.items[round->phase], name.text);
    else
        text_print(out, "S%s: ", name.text + 1);
    if (round->busy == 0) {
        text_print(out, "no thread touches global or shared memory.");
        return;
    }
    RoundActivity activity = {0};
    for (uint32_t position = round->first; position <= round->last; position++) {
        const ReelEvent *event = recording_event(recording, position);
        if (event_is_access(event))
            tally_access(&activity.tallies[event->kind - EVENT_LOAD], recording, event);
        else if (event->kind == EVENT_SHUFFLE)
            tally_shuffle(&activity, recording, event);
    }
    if (round->busy < recording->threads)
        text_print(out, "%s of ", count_words(round->busy).text);
    else if (recording->threads > 1)
        text_print(out, "all ");
    text_print(out, "%s", plural_words(recording->threads, "thread").text);
    describe_activity(out, &activity, round->busy);
    describe_idle(out, recording, round);
    for (size_t i = 0; i < COUNT_OF(activity.tallies); i++) {
        map_free(&activity.tallies[i].cells);
        map_free(&activity.tallies[i].arrays);
    }
}

void describe_segment(Text *out, const ViewCursor *cursor, const WarpSegment *segment) {
    uint32_t running = lanes_count(segment->mask), off = lanes_count(segment->live) - running;
    const char *ending = running == 1 ? "s" : "";
    text_print(out, "Warp %u, line %u: %s%s ", cursor->warp, segment->location.line,
               off == 0 && running > 1 ? "all " : "", plural_words(running, "lane").text);
    if (segment->rejoins)
        text_print(out, "rejoin and ");
    text_print(out, "run%s %s", ending, plural_words(segment->instructions, "instruction").text);
    if (off > 0)
        text_print(out, " while %u %s masked off", off, off == 1 ? "is" : "are");
    if (segment->taken_mask)
        text_print(out, ", then split at a branch, %u one way and %u the other",
                   running - lanes_count(segment->taken_mask), lanes_count(segment->taken_mask));
    else if (segment->selected)
        text_print(out, "; a condition holds for %u, but it is compiled without a branch",
                   lanes_count(segment->selected));
    else if (segment_has(segment, EVENT_BARRIER))
        text_print(out, ", then wait%s at the barrier", ending);
    else if (segment_has(segment, EVENT_EXIT))
        text_print(out, ", then exit%s", ending);
    text_print(out, ".");
}

void describe_request(Text *out, const BlockRecording *recording, uint32_t position) {
    MemoryRequest request = request_at(recording, position);
    const ReelEvent *event = request.event;
    Phrase cost = plural_words(request.cost, request.unit);
    text_print(out, "Warp %u's %s %s %s ", event->warp, request.verb,
               event->kind == EVENT_LOAD    ? "from"
               : event->kind == EVENT_STORE ? "to"
                                            : "on",
               format_array(request.array));
    if (event->space == SPACE_LOCAL || event->space == SPACE_TEXTURE)
        text_print(out, "moves %s for each of %s, in %s memory.",
                   plural_words(event->width, "byte").text,
                   plural_words(lanes_count(event->mask), "lane").text, format_space(event->space));
    else if (request.cost <= request.ideal)
        text_print(out, "serves %s with %s, the fewest possible.",
                   plural_words(lanes_count(event->mask), "lane").text, cost.text);
    else if (request.bytes)
        text_print(out, "touches %s where %" PRIu64 " would do: %s move for the %s that are used.",
                   cost.text, request.ideal, plural_words(request.cost * SECTOR_BYTES, "byte").text,
                   count_words(request.bytes).text);
    else
        text_print(out, "takes %s where %" PRIu64 " would do: %s.", cost.text, request.ideal,
                   event->kind == EVENT_ATOMIC    ? "lanes with one address go one after another"
                   : event->space == SPACE_SHARED ? "lanes want different words of one bank"
                                                  : "constant memory serves one address at a time");
}

void describe_operation(Text *out, const Reel *reel, const ReelOperation *operation) {
    Phrase name = format_operation(reel, operation);
    if (operation->launch != REEL_NONE)
        text_print(out, "Launch %u, %s,", operation->launch, name.text);
    else
        text_print(out, "A %s of %s", name.text, format_bytes(operation->bytes).text);
    text_print(out, " starts at %s in %s of device %u and takes %s%s.",
               format_duration(operation->start_ns).text,
               operation->stream ? phrase("stream %u", operation->stream).text
                                 : "the default stream",
               operation->device, format_duration(operation->end_ns - operation->start_ns).text,
               reel->measured_times ? "" : ", by the model");
}

static void describe_launch(Text *out, const ViewCursor *cursor) {
    const ReelLaunch *launch = &cursor->reel->launches.items[cursor->launch];
    const Counters *counters = &cursor_profile(cursor)->counters;
    uint64_t moved =
        (counters->global_load.sectors + counters->global_store.sectors) * SECTOR_BYTES;
    uint64_t used = counters->global_load.bytes + counters->global_store.bytes;
    text_print(out, "Launch %u runs %s of %s at %s lane utilization, with %s", cursor->launch,
               plural_words(dim3_volume(launch->grid), "block").text,
               plural_words(dim3_volume(launch->block), "thread").text,
               format_percent(counters_lane_utilization(counters)).text,
               plural_words(counters->divergent_branches, "divergent branch").text);
    if (moved > 0)
        text_print(out, " and %s of global bytes wasted",
                   format_percent(1 - (double)used / (double)moved).text);
    text_print(out, ".");
}

// For a cursor that is inside a stop.
static void describe_event(Text *out, const BlockRecording *recording, const ReelEvent *event) {
    static const char *const ACTIONS[EVENT_KIND_COUNT] = {
        "run",          "load",           "store",  "make an atomic update", "shuffle",
        "vote",         "reach a branch", "select", "reach the barrier",     "reach __syncwarp",
        "pass a fence", "enter a phase",  "exit"};
    uint32_t lane = lanes_first(event->mask);
    text_print(out, "Warp %u, line %u: %u of its lanes %s", event->warp,
               recording_location(recording, event).line, lanes_count(event->mask),
               ACTIONS[event->kind]);
    if (event_has_lanes(event->kind)) {
        text_print(out, "; thread %u ", event_thread(event, lane));
        describe_lane(out, recording, event, lane);
    } else if (event->kind == EVENT_BRANCH) {
        text_print(out, ", and %u take it", lanes_count(event->detail & event->mask));
    }
    text_print(out, ".");
}

void cursor_write_caption(ViewCursor *cursor) {
    Text *out = &cursor->caption;
    text_free(out);
    *out = (Text){0};
    if (cursor->stops.count == 0)
        return;
    uint32_t index = cursor_stop(cursor);
    const Stop *stop = &cursor->stops.items[index];
    if (cursor->view == VIEW_GRID)
        describe_launch(out, cursor);
    else if (cursor->view == VIEW_TIMELINE)
        describe_operation(out, cursor->reel, &cursor->reel->operations.items[index]);
    else if (cursor->view == VIEW_MEMORY)
        describe_request(out, cursor->recording, stop->first);
    else if (cursor->position < stop->last && cursor->position >= stop->first)
        describe_event(out, cursor->recording,
                       recording_event(cursor->recording, cursor->position));
    else if (cursor->view == VIEW_LANES)
        describe_segment(out, cursor, &cursor->segments.items[index]);
    else
        describe_round(out, cursor->recording, cursor_round(cursor));
}
