// The one sentence under each stop, computed from its events.
#include "tracer/base/map.h"
#include "tracer/reel/memory_model.h"
#include "viz/model/request.h"
#include "viz/model/sentences.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMED_ARRAYS = 3 };

// The cells that a round reads, writes or updates.
typedef struct {
    Map cells, arrays;
    const ReelArray *named[NAMED_ARRAYS];
} Tally;

typedef struct {
    Tally tallies[3]; // by event kind, from EVENT_LOAD
    uint32_t takers;  // of another lane's value
    int distance;     // to that lane, from the first taker
    bool same_distance, same_way, same_source;
    uint32_t source;
} Activity;

static void tally_access(Tally *tally, const Take *take, const ReelEvent *event) {
    const ReelArray *array = NULL;
    EACH_LANE(lane, event->space == SPACE_LOCAL ? 0 : event->mask) {
        uint64_t address = reel_lane(&take->block, event, lane)->address;
        if (!array || address - array->address >= array->size) {
            array = take_array(take, event->space, address);
            size_t known = tally->arrays.count;
            map_insert(&tally->arrays, (uintptr_t)array);
            if (tally->arrays.count > known && known < NAMED_ARRAYS)
                tally->named[known] = array;
        }
        for (uint32_t byte = 0; byte < event->width; byte += event->value_size)
            map_insert(&tally->cells, (address + byte) * SPACE_COUNT + event->space);
    }
}

static void tally_shuffle(Activity *activity, const Take *take, const ReelEvent *event) {
    EACH_LANE(lane, event->mask) {
        uint32_t source = (uint32_t)reel_lane(&take->block, event, lane)->address;
        int distance = (int)source - (int)lane;
        if (distance == 0)
            continue;
        if (activity->takers++ == 0) {
            activity->distance = distance;
            activity->source = source;
            activity->same_distance = activity->same_way = activity->same_source = true;
        }
        activity->same_distance &= abs(distance) == abs(activity->distance);
        activity->same_way &= distance == activity->distance;
        activity->same_source &= source == activity->source;
    }
}

static Phrase name_arrays(const Tally *tally) {
    const char *first = words_array(tally->named[0]), *second = words_array(tally->named[1]);
    return tally->arrays.count == 1   ? phrase("%s", first)
           : tally->arrays.count == 2 ? phrase("%s and %s", first, second)
           : tally->arrays.count == NAMED_ARRAYS
               ? phrase("%s, %s and %s", first, second, words_array(tally->named[2]))
               : plural_words(tally->arrays.count, "array");
}

static Phrase name_sources(const Activity *activity) {
    int distance = abs(activity->distance);
    if (activity->same_way)
        return phrase("the lane %d %s", distance, activity->distance < 0 ? "below" : "above");
    if (activity->same_source)
        return phrase("lane %u", activity->source);
    return activity->same_distance ? phrase("the lane %d away", distance) : phrase("another lane");
}

// "read 4 cells of tree and write 4"
static void say_activity(Text *out, const Activity *activity, uint32_t busy) {
    const char *ending = busy == 1 ? "s" : "";
    bool all_take = activity->takers >= busy;
    static const char *const VERBS[] = {"read", "write", "atomically update"};
    Phrase clauses[4], read = name_arrays(&activity->tallies[0]);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(VERBS); i++) {
        const Tally *tally = &activity->tallies[i];
        if (i == 1 && all_take)
            clauses[count++] =
                phrase("take%s a value from %s", ending, name_sources(activity).text);
        if (tally->cells.count == 0)
            continue;
        bool repeats =
            i > 0 && count == 1 && !all_take && strcmp(read.text, name_arrays(tally).text) == 0;
        clauses[count++] =
            repeats
                ? phrase("%s%s %s", VERBS[i], ending, count_words(tally->cells.count).text)
                : phrase("%s%s %s of %s", VERBS[i], ending,
                         plural_words(tally->cells.count, "cell").text, name_arrays(tally).text);
    }
    for (size_t i = 0; i < count; i++)
        text_print(out, "%s%s", i == 0 ? " " : i + 1 == count ? " and " : ", ", clauses[i].text);
    if (activity->takers > 0 && !all_take)
        text_print(out, ", and %s of them take%s a value from %s",
                   count_words(activity->takers).text, activity->takers == 1 ? "s" : "",
                   name_sources(activity).text);
}

static void say_idle(Text *out, const Take *take, const Round *round) {
    uint32_t idle = take->threads - round->busy, waiting = 0;
    for (uint32_t position = round->first; position <= round->last; position++) {
        const ReelEvent *event = take_event(take, position);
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

void say_round(Text *out, const Take *take, const Round *round) {
    Phrase name = words_round(take, round);
    if (round->phase != REEL_NONE)
        text_print(out, "%s, %s: ", take->reel->phases.items[round->phase], name.text);
    else
        text_print(out, "S%s: ", name.text + 1);
    if (round->busy == 0) {
        text_print(out, "no thread touches global or shared memory.");
        return;
    }
    Activity activity = {0};
    for (uint32_t position = round->first; position <= round->last; position++) {
        const ReelEvent *event = take_event(take, position);
        if (event_is_access(event))
            tally_access(&activity.tallies[event->kind - EVENT_LOAD], take, event);
        else if (event->kind == EVENT_SHUFFLE)
            tally_shuffle(&activity, take, event);
    }
    if (round->busy < take->threads)
        text_print(out, "%s of ", count_words(round->busy).text);
    else if (take->threads > 1)
        text_print(out, "all ");
    text_print(out, "%s", plural_words(take->threads, "thread").text);
    say_activity(out, &activity, round->busy);
    say_idle(out, take, round);
    for (size_t i = 0; i < COUNT_OF(activity.tallies); i++) {
        map_free(&activity.tallies[i].cells);
        map_free(&activity.tallies[i].arrays);
    }
}

void say_stretch(Text *out, const Deck *deck, const Stretch *stretch) {
    uint32_t running = lanes_count(stretch->mask), off = lanes_count(stretch->live) - running;
    const char *ending = running == 1 ? "s" : "";
    text_print(out, "Warp %u, line %u: %s%s ", deck->warp, stretch->location.line,
               off == 0 && running > 1 ? "all " : "", plural_words(running, "lane").text);
    if (stretch->rejoins)
        text_print(out, "rejoin and ");
    text_print(out, "run%s %s", ending, plural_words(stretch->instructions, "instruction").text);
    if (off > 0)
        text_print(out, " while %u %s masked off", off, off == 1 ? "is" : "are");
    if (stretch->jumped)
        text_print(out, ", then split at a branch, %u one way and %u the other",
                   running - lanes_count(stretch->jumped), lanes_count(stretch->jumped));
    else if (stretch->selected)
        text_print(out, "; a condition holds for %u, but it is compiled without a branch",
                   lanes_count(stretch->selected));
    else if (stretch_has(stretch, EVENT_BARRIER))
        text_print(out, ", then wait%s at the barrier", ending);
    else if (stretch_has(stretch, EVENT_EXIT))
        text_print(out, ", then exit%s", ending);
    text_print(out, ".");
}

void say_request(Text *out, const Take *take, uint32_t position) {
    Request request = request_at(take, position);
    const ReelEvent *event = request.event;
    Phrase cost = plural_words(request.cost, request.unit);
    text_print(out, "Warp %u's %s %s %s ", event->warp, request.verb,
               event->kind == EVENT_LOAD    ? "from"
               : event->kind == EVENT_STORE ? "to"
                                            : "on",
               words_array(request.array));
    if (event->space == SPACE_LOCAL || event->space == SPACE_TEXTURE)
        text_print(out, "moves %s for each of %s, in %s memory.",
                   plural_words(event->width, "byte").text,
                   plural_words(lanes_count(event->mask), "lane").text, words_space(event->space));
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

void say_operation(Text *out, const Reel *reel, const ReelOperation *operation) {
    Phrase name = words_operation(reel, operation);
    if (operation->launch != REEL_NONE)
        text_print(out, "Launch %u, %s,", operation->launch, name.text);
    else
        text_print(out, "A %s of %s", name.text, words_bytes(operation->bytes).text);
    text_print(out, " starts at %s in %s of device %u and takes %s%s.",
               words_duration(operation->start_ns).text,
               operation->stream ? phrase("stream %u", operation->stream).text
                                 : "the default stream",
               operation->device, words_duration(operation->end_ns - operation->start_ns).text,
               reel->measured_times ? "" : ", by the model");
}

static void say_launch(Text *out, const Deck *deck) {
    const ReelLaunch *launch = &deck->reel->launches.items[deck->launch];
    const Counters *counters = &deck_profile(deck)->counters;
    uint64_t moved =
        (counters->global_load.sectors + counters->global_store.sectors) * SECTOR_BYTES;
    uint64_t used = counters->global_load.bytes + counters->global_store.bytes;
    text_print(out, "Launch %u runs %s of %s at %s lane utilization, with %s", deck->launch,
               plural_words(dim3_volume(launch->grid), "block").text,
               plural_words(dim3_volume(launch->block), "thread").text,
               words_percent(counters_lane_utilization(counters)).text,
               plural_words(counters->divergent_branches, "divergent branch").text);
    if (moved > 0)
        text_print(out, " and %s of global bytes wasted",
                   words_percent(1 - (double)used / (double)moved).text);
    text_print(out, ".");
}

// For a cursor that is inside a stop.
static void say_event(Text *out, const Take *take, const ReelEvent *event) {
    static const char *const DEEDS[EVENT_KIND_COUNT] = {
        "run",          "load",           "store",  "make an atomic update", "shuffle",
        "vote",         "reach a branch", "select", "reach the barrier",     "reach __syncwarp",
        "pass a fence", "enter a phase",  "exit"};
    uint32_t lane = lanes_first(event->mask);
    text_print(out, "Warp %u, line %u: %u of its lanes %s", event->warp,
               take_location(take, event).line, lanes_count(event->mask), DEEDS[event->kind]);
    if (event_has_lanes(event->kind)) {
        text_print(out, "; thread %u ", event_thread(event, lane));
        say_lane(out, take, event, lane);
    } else if (event->kind == EVENT_BRANCH) {
        text_print(out, ", and %u take it", lanes_count(event->detail & event->mask));
    }
    text_print(out, ".");
}

void deck_write_caption(Deck *deck) {
    Text *out = &deck->caption;
    text_free(out);
    *out = (Text){0};
    if (deck->stops.count == 0)
        return;
    uint32_t index = deck_stop(deck);
    const Stop *stop = &deck->stops.items[index];
    if (deck->view == VIEW_GRID)
        say_launch(out, deck);
    else if (deck->view == VIEW_TIMELINE)
        say_operation(out, deck->reel, &deck->reel->operations.items[index]);
    else if (deck->view == VIEW_MEMORY)
        say_request(out, deck->take, stop->first);
    else if (deck->position < stop->last && deck->position >= stop->first)
        say_event(out, deck->take, take_event(deck->take, deck->position));
    else if (deck->view == VIEW_LANES)
        say_stretch(out, deck, &deck->stretches.items[index]);
    else
        say_round(out, deck->take, deck_round(deck));
}
