// Sentences about a trail's values, and about the thread that did not write one.
#include "tracer/inspect/trail_words.h"

#include "tracer/inspect/names.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

double trail_value_number(const TrailValue *value) {
    return value->has_bits && !value->is_undefined
               ? value_number(value->bits, value->cell.size, value->kind)
               : 0;
}

bool trail_value_is_odd(const TrailValue *value) {
    return value->is_undefined || !isfinite(trail_value_number(value));
}

Phrase trail_format_value(const TrailValue *value) {
    return value->is_undefined ? phrase("undefined")
           : value->has_bits
               ? format_cell_value(value->bits, value->cell.size, value->kind, ALL_DIGITS)
               : phrase("?");
}

Phrase trail_format_source(const Trail *trail, const TrailSource *source) {
    return phrase("%s = %s",
                  trail_cell_name(trail->reel, source->cell, source->location, false).text,
                  trail_format_value(&trail->values.items[source->value]).text);
}

Phrase trail_format_remarks(const Trail *trail) {
    const TrailValue *value = trail->values.items;
    const ReelArray *array = trail_array(trail->reel, value->cell);
    Phrase remarks = {""};
    if (value->is_undefined && value->has_bits && value->cause == CAUSE_THREAD)
        remarks =
            phrase("holds %s",
                   format_cell_value(value->bits, value->cell.size, value->kind, ALL_DIGITS).text);
    if (trail->is_wrong)
        remarks = phrase(
            "%s%sexpected %s", remarks.text, *remarks.text ? "; " : "",
            format_cell_value(trail->expected, value->cell.size, value->kind, ALL_DIGITS).text);
    if (array && !array->columns && trail_columns(array) && value->cell.address >= array->origin) {
        uint64_t index = (value->cell.address - array->origin) / array->element_size;
        remarks = phrase("%s%sindex %" PRIu64, remarks.text, *remarks.text ? "; " : "", index);
    }
    return *remarks.text ? phrase(" (%s)", remarks.text) : remarks;
}

Phrase trail_format_thread(const Reel *reel, uint32_t launch, uint64_t block, uint32_t thread) {
    const ReelLaunch *record = &reel->launches.items[launch];
    return phrase("%s of %s", format_index("thread", thread, record->block).text,
                  format_index("block", block, record->grid).text);
}

Phrase trail_format_launch(const Reel *reel, uint32_t launch) {
    const char *name = reel->kernels.items[reel->launches.items[launch].kernel].name;
    return phrase("launch %u (%.*s)", launch, (int)strcspn(name, "<"), name);
}

static Phrase format_at(const Reel *reel, ReelLocation location) {
    return location.source == REEL_NONE ? (Phrase){""}
                                        : phrase(" at %s", format_location(reel, location).text);
}

Phrase trail_format_move(const Reel *reel, const TrailValue *value) {
    if (!trail_value_is_moved(value))
        return (Phrase){""};
    return phrase(" and then copied%s",
                  format_at(reel, reel->operations.items[value->operation].host).text);
}

Phrase trail_format_origin(const Reel *reel, const TrailValue *value) {
    static const char *const ORIGINS[] = {
        [CAUSE_THREAD] = "written by a thread",
        [CAUSE_CALL] = "copied there by the host",
        [CAUSE_HOST] = "given by the host",
        [CAUSE_NOTHING] = "never written",
        [CAUSE_UNKNOWN] = "written by host code or a block that is not recorded",
    };
    const ReelOperation *call =
        value->cause == CAUSE_CALL ? &reel->operations.items[value->operation] : NULL;
    if (call && call->kind == OPERATION_LIBRARY)
        return phrase("written by %s%s, which is not traced",
                      reel->library_functions.items[call->function],
                      format_at(reel, value->location).text);
    bool is_memset = call && call->kind == OPERATION_MEMSET;
    bool may_be_skipped = value->cause != CAUSE_THREAD &&
                          reel_is_incomplete_at(reel, value->cell.space, value->cell.address);
    return phrase("%s%s%s%s", is_memset ? "set by a memset" : ORIGINS[value->cause],
                  format_at(reel, value->location).text, trail_format_move(reel, value).text,
                  may_be_skipped ? ", but a skipped block may write it" : "");
}

static void add_writer(Text *out, const Reel *reel, const TrailValue *value) {
    TrailCell write = value->write;
    text_print(out, " by %s%s%s.",
               trail_format_thread(reel, write.launch, write.block, write.thread).text,
               reel->launches.count > 1
                   ? phrase(" in %s", trail_format_launch(reel, write.launch).text).text
                   : "",
               format_at(reel, value->location).text);
}

void trail_describe_write(Text *out, const Trail *trail, const TrailValue *value) {
    text_print(out, "written");
    add_writer(out, trail->reel, value);
}

void trail_describe_writer(Text *out, const Trail *trail, const TrailValue *value) {
    const Reel *reel = trail->reel;
    if (value->cause != CAUSE_THREAD) {
        bool is_missed = value->cause != CAUSE_NOTHING &&
                         trail_miss(trail, (uint32_t)(value - trail->values.items));
        text_print(out, "%s%s.", is_missed ? "written by no thread, and still as it was " : "",
                   trail_format_origin(reel, value).text);
        return;
    }
    TrailCell write = value->write;
    Phrase name = trail_cell_name(reel, write, value->location, true);
    bool is_renamed =
        strcmp(name.text, trail_cell_name(reel, value->cell, value->location, true).text) != 0;
    text_print(out, "written%s%s", is_renamed ? " as " : "", is_renamed ? name.text : "");
    add_writer(out, reel, value);
    if (value->operation != REEL_NONE)
        text_print(out, " A copy%s moved it here.",
                   format_at(reel, reel->operations.items[value->operation].host).text);
}

static bool line_has(const Reel *reel, ReelLocation location, const char *word) {
    const char *line = reel_line(reel, location);
    return memmem(line, strcspn(line, "\n"), word, strlen(word)) != NULL;
}

static const char *format_departure(const Reel *reel, ReelLocation location) {
    const char *line = reel_line(reel, location);
    ReelLocation next = {location.source, location.line + 1};
    if (line_has(reel, location, "return") ||
        (text_starts_with(line, "if") && text_starts_with(reel_line(reel, next), "return")))
        return "returned early";
    if (text_starts_with(line, "for") || text_starts_with(line, "while"))
        return "came to the end of the loop";
    return "was turned away by the test";
}

// "targets (read at bfs.cu:13) and starts (read at bfs.cu:12)"
static void add_index_reads(Text *out, const Reel *reel, const TrailStore *store) {
    for (uint32_t i = 0; i < store->read_count; i++) {
        TrailIndexRead read = store->reads[i];
        text_print(out, "%s%s (read%s)",
                   i == 0                      ? ""
                   : i + 1 < store->read_count ? ", "
                                               : " and ",
                   read.array ? trail_array_name(reel, read.array, read.location, false).text
                              : "memory",
                   format_at(reel, read.location).text);
    }
}

void trail_describe_pass(Text *out, const Trail *trail, const TrailPass *pass) {
    const Reel *reel = trail->reel;
    Phrase last = trail_format_launch(reel, pass->last_launch);
    text_print(out, "Other cells of the array, but not this one, were written by %s", last.text);
    if (pass->launch_count > 1)
        text_print(out, " and %u more of that kernel, back to launch %u", pass->launch_count - 1,
                   pass->first_launch);
    text_print(out, ".");
    for (uint32_t i = 0; i < pass->store_count; i++) {
        const TrailStore *store = &pass->stores[i];
        text_print(out, " It %s%s%s", store->read_count ? "scatters" : "stores",
                   format_at(reel, store->location).text,
                   store->read_count ? ", with an index from " : "");
        add_index_reads(out, reel, store);
        text_print(out, ".");
    }
}

void trail_describe_miss(Text *out, const Trail *trail, const TrailMiss *miss) {
    const Reel *reel = trail->reel;
    const ReelLaunch *launch = &reel->launches.items[miss->launch];
    Phrase thread = trail_format_thread(reel, miss->launch, miss->block, miss->thread);
    Phrase in = trail_format_launch(reel, miss->launch), at = format_at(reel, miss->location);
    if (miss->kind == MISS_SCATTER) {
        text_print(out,
                   "The array is written by a scatter in %s, so no thread is this cell's own. "
                   "The index comes from ",
                   in.text);
        add_index_reads(out, reel, &miss->store);
        text_print(out, ", and the store is%s.", *at.text ? at.text : " on an unknown line");
        return;
    }
    TrailCell cell = trail->values.items[miss->value].cell;
    cell = (TrailCell){cell.space, miss->neighbour_address, cell.size, miss->launch,
                       .block = miss->block};
    if (miss->has_neighbour)
        text_print(
            out, "The nearest cell that %s wrote is %s, by %s. ", in.text,
            trail_cell_name(reel, cell, miss->location, true).text,
            trail_format_thread(reel, miss->launch, miss->neighbour_block, miss->neighbour_thread)
                .text);
    else
        text_print(out, "Nothing in that array was written by %s. ", in.text);
    cell.address = miss->other_address;
    if (miss->kind == MISS_OUTSIDE_GRID)
        text_print(out,
                   "Going by that, this cell's thread would lie outside the grid, which has %s "
                   "block%s of %s threads and is launched%s.",
                   format_extent(launch->grid).text, dim3_volume(launch->grid) == 1 ? "" : "s",
                   format_extent(launch->block).text, at.text);
    else
        text_print(out, "The thread that came nearest is %s. ", thread.text);
    if (miss->kind == MISS_LEFT)
        text_print(out, "It %s%s.", format_departure(reel, miss->location), at.text);
    else if (miss->kind == MISS_ELSEWHERE)
        text_print(out, "It wrote %s instead%s.",
                   trail_cell_name(reel, cell, miss->location, true).text, at.text);
    else if (miss->kind != MISS_OUTSIDE_GRID)
        text_print(out, "%s. It was launched%s.",
                   miss->kind == MISS_UNRECORDED ? "The reel does not hold where it left"
                                                 : "It ran to its end without such a write",
                   at.text);
}
