#include "tracer/device/order/race_report.h"

#include "tracer/base/text.h"
#include "tracer/ptx/module.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const DOUBTS[DOUBT_COUNT] = {
    [DOUBT_NONE] = "",
    [DOUBT_SAME_VALUE] = " The store leaves the same value there, so this run's result would not "
                         "change.",
    [DOUBT_STAGED] = " A blocking copy from pageable memory may return just before its last bytes "
                     "arrive, so this rarely goes wrong.",
    [DOUBT_FLAG] = " This is no mistake if a flag or a lock in memory orders the two.",
    [DOUBT_HOST_FUNCTION] = " This is no mistake if a host function or a flag has told the host "
                            "that the work is done.",
    [DOUBT_HOST_ATOMIC] = " This is no mistake if the host's read is atomic too, and is meant to "
                          "watch the kernel's progress.",
};

static const ReelArray *array_in_launch(const Reel *reel, uint32_t index, const StreamRace *race) {
    if (index == REEL_NONE || index >= reel->launches.count)
        return NULL;
    const ReelLaunch *launch = &reel->launches.items[index];
    Space space = race->allocation->kind == MEMORY_CONSTANT ? SPACE_CONSTANT : SPACE_GLOBAL;
    uint64_t address = race->allocation->address + byte_set_first(&race->bytes);
    const ReelArray *array = reel_array_at(launch, space, address);
    if (!array && launch->repeats != REEL_NONE)
        array = reel_array_at(&reel->launches.items[launch->repeats], space, address);
    return array && array->origin <= address ? array : NULL;
}

// The memory under the name that one of the two kernels gives it, or NULL.
static const ReelArray *find_array(const Reel *reel, const StreamRace *race) {
    const ReelArray *array = array_in_launch(reel, race->later->operation.launch, race);
    if (!array || array->name[0] == '(') // only a description, as of a texture's memory
        array = array_in_launch(reel, race->earlier->operation.launch, race);
    return array && array->name[0] != '(' && !race->name ? array : NULL;
}

static void print_memory(Text *text, RaceReporter *reporter, const StreamRace *race) {
    const Allocation *allocation = race->allocation;
    char *line = diagnostics_describe_site(reporter->diagnostics, allocation->allocated_by);
    char *symbol = allocation->symbol ? ptx_demangle(allocation->symbol) : NULL;
    if (race->name || symbol)
        text_print(text, "%s", race->name ? race->name : symbol);
    else if (line)
        text_print(text, "the %s from %s", describe_memory(allocation), line);
    else
        text_print(text, "an array in %s", describe_memory(allocation));
    free(line);
    free(symbol);
}

// "sum[0] to sum[127]", or "bytes 0 to 511 of the device memory from main.cu:12".
static void print_bytes(Text *text, RaceReporter *reporter, const StreamRace *race) {
    uint64_t first = byte_set_first(&race->bytes), last = byte_set_last(&race->bytes);
    const ReelArray *array = find_array(reporter->diagnostics->reel, race);
    if (byte_set_size(&race->bytes) <= last - first)
        text_print(text, "some of ");
    if (!array) {
        if (first == last)
            text_print(text, "byte %" PRIu64 " of ", first);
        else
            text_print(text, "bytes %" PRIu64 " to %" PRIu64 " of ", first, last);
        print_memory(text, reporter, race);
        return;
    }
    first = (race->allocation->address + first - array->origin) / array->element_size;
    last = (race->allocation->address + last - array->origin) / array->element_size;
    text_print(text, "%s[%" PRIu64 "]", array->name, first);
    if (last > first)
        text_print(text, " to %s[%" PRIu64 "]", array->name, last);
    // Host code has other names, and may use this one for a different array.
    if (race->racer == RACER_HOST)
        text_print(text, " (as the kernel names it)");
}

static void print_stream(Text *text, const CudaStream *stream, bool names_device) {
    if (stream->id == 0)
        text_print(text, "the default stream");
    else if (stream->thread)
        text_print(text, "host thread %u's default stream", stream->thread);
    else
        text_print(text, "stream %u", stream->id);
    if (names_device)
        text_print(text, " of device %u", stream->ordinal);
}

// One side of a race, in words.
typedef struct {
    const LoggedAccess *access;
    const CudaStream *stream; // NULL for the host
    Text name, stream_name;   // "the kernel scan", "stream 2"
} Side;

static Side describe_side(RaceReporter *reporter, const LoggedAccess *access, bool names_device) {
    const Reel *reel = reporter->diagnostics->reel;
    const StreamOperation *operation = &access->operation;
    Side side = {access, .stream = streams_at(reporter->streams, operation->epoch.stream)};
    if (operation->function)
        text_print(&side.name, "%s", operation->function);
    else
        text_print(&side.name, "the %s", operation->what);
    if (operation->launch < reel->launches.count)
        text_print(&side.name, " %s",
                   reel->kernels.items[reel->launches.items[operation->launch].kernel].name);
    print_stream(&side.stream_name, side.stream, names_device);
    return side;
}

// The kernel's line that touched this byte, unless several lines may have.
static ReelLocation line_of(const MemoryUse *use, uint64_t offset) {
    ReelLocation found = {REEL_NONE, 0};
    for (size_t i = 0; i < use->lines.count; i++) {
        const LineSpan *span = &use->lines.items[i];
        if (offset < span->first || offset > span->last)
            continue;
        if (found.source != REEL_NONE &&
            (found.source != span->location.source || found.line != span->location.line))
            return (ReelLocation){REEL_NONE, 0};
        found = span->location;
    }
    return found;
}

static void add_places(RaceReporter *reporter, ReelFinding *finding, const StreamRace *race,
                       const Side *side) {
    const StreamOperation *operation = &side->access->operation;
    const char *name = text_string(&side->name), *verb = TOUCH_MODES[side->access->use.mode].verb;
    size_t before = finding->places.count;
    diagnostics_add_place(reporter->diagnostics, finding, operation->site,
                          side->stream
                              ? text_format("%s, in %s", name, text_string(&side->stream_name))
                              : text_format("the host %s it %s", verb, operation->what));
    if (finding->places.count > before && side->stream && operation->index != REEL_NONE)
        finding->places.items[before].operation = operation->index + 1;
    ReelLocation line = line_of(&side->access->use, byte_set_first(&race->bytes));
    if (line.source != REEL_NONE)
        *LIST_ADD(finding->places) = (ReelPlace){
            .location = line, .label = text_format("%s %s it here", name, verb), .site = REEL_NONE};
}

// A later operation that changes the memory's lifetime can only be its free.
static const char *verb_of(const LoggedAccess *access, bool is_later) {
    if (access->operation.changes_lifetime)
        return is_later ? "frees" : "allocates";
    return TOUCH_MODES[access->use.mode].verb;
}

static char *describe_race(RaceReporter *reporter, const StreamRace *race, const Side *earlier,
                           const Side *later) {
    const TouchModeInfo *first = &TOUCH_MODES[race->earlier->use.mode];
    const TouchModeInfo *second = &TOUCH_MODES[race->later->use.mode];
    Text text = {0};
    if (race->racer == RACER_LAB_RETURN)
        text_print(&text, "Your function returns before it has waited for ");
    else if (race->racer == RACER_HOST)
        text_print(&text, "Host code %s ", second->verb);
    else
        text_print(&text, "In %s, %s %s ", text_string(&later->stream_name),
                   text_string(&later->name), verb_of(race->later, true));
    print_bytes(&text, reporter, race);
    text_print(&text, ", which %s %s in %s. ", text_string(&earlier->name),
               verb_of(race->earlier, false), text_string(&earlier->stream_name));
    text_print(&text, "%s, so on a GPU ",
               race->racer == RACER_OPERATION ? "Nothing makes one wait for the other"
                                              : "That work may still be running");
    if (race->earlier->operation.changes_lifetime || race->later->operation.changes_lifetime)
        text_print(&text, "the memory may be used while it is not allocated.");
    else if (!first->writes)
        text_print(&text, "the data may be overwritten before it is read.");
    else if (second->writes)
        text_print(&text, "either value may be left.");
    else
        text_print(&text, "the old values may be read.");
    text_print(&text, "%s", DOUBTS[race->doubt]);
    return text_take(&text);
}

// The rule of CUDA that the program seems to have missed, or "".
static const char *explain_cause(const Side *earlier, const Side *later) {
    const CudaStream *first = earlier->stream, *second = later->stream;
    uint64_t number = earlier->access->operation.epoch.number;
    if (earlier->access->operation.is_staged)
        return "cudaMemcpy from pageable memory does not wait for the transfer to end. ";
    if (number <= first->replaced_record)
        return "An event remembers only its latest record, and one was recorded again before "
               "anything waited for it. ";
    if (second && second->waited_too_soon)
        return "cudaStreamWaitEvent waits for nothing if it comes before cudaEventRecord. ";
    if (second && second->last_awaited_stream == first->index + 1)
        return "The later stream does wait for an event, but that was recorded too early: an event "
               "covers only the work that is already in its stream. ";
    if (!second)
        return "Launches, memsets and asynchronous copies return at once. ";
    if (first->ordinal != second->ordinal)
        return "Streams of different devices do not wait for each other. ";
    if (first->id == 0 || second->id == 0)
        return "A cudaStreamNonBlocking stream and the default stream, which a plain cudaMemcpy or "
               "cudaMemset uses, do not wait for each other. ";
    if (first->thread || second->thread)
        return "A per-thread default stream and other streams do not wait for each other. ";
    return "";
}

// A library works in the default stream until it is given another.
static bool may_lack_set_stream(const Side *side, const Side *other) {
    return side->stream && other->stream && side->access->operation.function &&
           (side->stream->id == 0 || side->stream->thread) && other->stream->id != 0 &&
           side->stream->ordinal == other->stream->ordinal;
}

static char *advise_set_stream(const char *cause, const Side *call, const Side *other) {
    const char *function = call->access->operation.function;
    int prefix = (int)strspn(function, "abcdefghijklmnopqrstuvwxyz"); // "cublas" of cublasSgemm
    return text_format("%s%s runs in the default stream unless %.*sSetStream has named another. "
                       "Give it %s before the call, or synchronize between the two.",
                       cause, function, prefix, function, text_string(&other->stream_name));
}

static char *advise(const StreamRace *race, const Side *earlier, const Side *later) {
    const char *cause = explain_cause(earlier, later);
    const char *name = text_string(&earlier->name), *stream = text_string(&earlier->stream_name);
    if (race->racer == RACER_LAB_RETURN)
        return text_format("%sBefore returning, call cudaStreamSynchronize on every stream, or "
                           "cudaDeviceSynchronize.",
                           cause);
    const char *spare = TOUCH_MODES[race->later->use.mode].writes
                            ? " If they are meant to overlap, give each its own memory."
                            : "";
    if (race->racer == RACER_HOST)
        return text_format("%sFirst wait for %s: call cudaStreamSynchronize on %s, "
                           "cudaEventSynchronize on an event recorded after it, or "
                           "cudaDeviceSynchronize.%s",
                           cause, name, stream, spare);
    if (may_lack_set_stream(later, earlier))
        return advise_set_stream(cause, later, earlier);
    if (may_lack_set_stream(earlier, later))
        return advise_set_stream(cause, earlier, later);
    return text_format("%sCall cudaEventRecord on %s after %s, then cudaStreamWaitEvent on %s "
                       "before %s. Or put both in one stream, or call cudaStreamSynchronize on %s "
                       "between them.%s",
                       cause, stream, name, text_string(&later->stream_name),
                       text_string(&later->name), stream, spare);
}

static ReelFinding word_race(RaceReporter *reporter, const StreamRace *race) {
    Streams *streams = reporter->streams;
    bool is_operation = race->racer == RACER_OPERATION;
    bool names_device =
        is_operation && streams_at(streams, race->earlier->operation.epoch.stream)->ordinal !=
                            streams_at(streams, race->later->operation.epoch.stream)->ordinal;
    Side earlier = describe_side(reporter, race->earlier, names_device);
    Side later = is_operation ? describe_side(reporter, race->later, names_device)
                              : (Side){.access = race->later};
    bool reads_early = race->racer == RACER_HOST && !TOUCH_MODES[race->later->use.mode].writes;
    ReelFinding finding = {.kind = reads_early ? FINDING_GLOBAL_RACE : FINDING_STREAM_RACE,
                           .severity = race->doubt ? SEVERITY_WARNING : SEVERITY_ERROR,
                           .message = describe_race(reporter, race, &earlier, &later),
                           .advice = advise(race, &earlier, &later),
                           .launch = REEL_NONE};
    if (race->racer != RACER_LAB_RETURN)
        add_places(reporter, &finding, race, &later);
    add_places(reporter, &finding, race, &earlier);
    text_free(&earlier.name);
    text_free(&earlier.stream_name);
    text_free(&later.name);
    text_free(&later.stream_name);
    return finding;
}

void race_report(RaceReporter *reporter, const StreamRace *race) {
    Reel *reel = reporter->diagnostics->reel;
    uint32_t one = race->earlier->operation.site, other = race->later->operation.site;
    uint64_t pair = one < other ? (uint64_t)one << 32 | other : (uint64_t)other << 32 | one;
    const uint64_t *error = map_find(&reporter->finding_by_cause, hash_word(pair, false));
    if (race->doubt && error)
        return;
    uint64_t *index =
        map_insert(&reporter->finding_by_cause, hash_word(pair, race->doubt != DOUBT_NONE));
    if (*index)
        reel->findings.items[*index - 1].count++;
    else if (reel_add_host_finding(reel, word_race(reporter, race)))
        *index = reel->findings.count;
}
