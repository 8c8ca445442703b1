// Finds where a NaN or an infinity arose: first the write on the trail that had no such source, and
// then, in the writer's history, the line and the variable.
#include "tracer/inspect/thread.h"
#include "tracer/inspect/trail_clues.h"
#include "tracer/inspect/trail_parts.h"
#include "tracer/inspect/trail_words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VARIABLES_LISTED = 8 };

// One thread at the end of one line.
typedef struct {
    uint32_t thread, run;
    uint32_t variable; // that the line set to what was sought, or REEL_NONE
} HistoryPlace;

typedef struct {
    const BlockHistory *history;
    uint32_t lanes; // of the writer's warp, whose variables may have reached it
    uint32_t value; // of the trail
    TrailClues *clues;
} NanSearch;

static bool is_same(double number, double sought) {
    return isnan(sought) ? isnan(number) : number == sought;
}

// 0 for a variable that is not a float, or has no value.
static double variable_number(const BlockHistory *history, uint32_t thread, uint32_t variable,
                              uint32_t run) {
    const ReelVariable *declared = history_variable(history, variable);
    VariableValue value = history_value(history, thread, variable, run);
    return declared->kind == SCALAR_FLOAT && value.state == VARIABLE_KNOWN
               ? value_number(value.bits, declared->size, VALUE_FLOAT)
               : 0;
}

// A maximum that starts at -INFINITY and then rises has done no harm.
static bool is_replaced(const BlockHistory *history, HistoryPlace place, uint32_t end) {
    for (uint32_t run = end; run > place.run;) {
        VariableValue value = history_value(history, place.thread, place.variable, run);
        if (value.state == VARIABLE_KNOWN &&
            isfinite(variable_number(history, place.thread, place.variable, run)))
            return true;
        run = value.run > place.run ? value.run - 1 : place.run;
    }
    return false;
}

// The first variable to get the number, up to `end`. Of one line's threads, that of `end` is first.
static HistoryPlace first_variable(const NanSearch *search, double sought, HistoryPlace end) {
    const BlockHistory *history = search->history;
    uint32_t warp = end.thread / WARP_SIZE;
    for (uint32_t index = 0; index <= end.run; index++) {
        const ReelLineRun *run = history_run(history, index);
        HistoryPlace found = {.variable = REEL_NONE};
        for (uint32_t i = 0; run->warp == warp && i < run->change_count; i++) {
            const ReelChange *change = &history->history.changes.items[run->first_change + i];
            EACH_LANE(lane, change->mask & search->lanes) {
                HistoryPlace place = {warp * WARP_SIZE + lane, index, change->variable};
                bool is_better = found.variable == REEL_NONE || place.thread == end.thread;
                if (is_better &&
                    is_same(variable_number(history, place.thread, place.variable, index),
                            sought) &&
                    (isnan(sought) || !is_replaced(history, place, end.run)))
                    found = place;
            }
        }
        if (found.variable != REEL_NONE)
            return found;
    }
    return (HistoryPlace){end.thread, end.run, REEL_NONE};
}

// An element of a local array goes by the array's name.
static bool line_names(const char *line, const char *name) {
    return trail_find_word(line, phrase("%.*s", (int)strcspn(name, "["), name).text) != NULL;
}

// Lists the floats that the line names. Returns one that is infinite, or else 0.
static double list_floats(Text *list, const BlockHistory *history, HistoryPlace place) {
    const char *line = reel_line(history->reel, history_run(history, place.run)->location);
    IndexList variables = {0};
    history_declared(history, place.thread, place.run, &variables);
    double infinity = 0;
    for (size_t i = 0, listed = 0; i < variables.count; i++) {
        uint32_t variable = variables.items[i];
        const ReelVariable *declared = history_variable(history, variable);
        if (declared->kind != SCALAR_FLOAT || !line_names(line, declared->name) ||
            history_value(history, place.thread, variable, place.run).state != VARIABLE_KNOWN)
            continue;
        double number = variable_number(history, place.thread, variable, place.run);
        infinity = isinf(number) ? number : infinity;
        if (listed++ < VARIABLES_LISTED || variable == place.variable)
            text_print(
                list, "%s%s", list->length ? ", " : "",
                format_assignment(history, place.thread, variable, place.run, SHORT_DIGITS).text);
    }
    free(variables.items);
    return infinity;
}

static const char *usual_causes(double sought, bool has_infinity) {
    if (!isnan(sought))
        return "an overflow, as of expf(89), a division by 0, or the constant INFINITY";
    if (has_infinity)
        return "inf - inf, -inf - -inf, inf / inf, or 0 * inf";
    return "0 / 0, inf / inf, or the root or logarithm of a negative number. expf gives 0 below "
           "-104, and inf from 89";
}

// Adds a clue if the line has floats to show. Returns one of them that is infinite, or else 0.
static double add_line_clue(const NanSearch *search, double sought, HistoryPlace place) {
    const BlockHistory *history = search->history;
    ReelLocation line = history_run(history, place.run)->location;
    Phrase thread = format_index("thread", place.thread, history->launch->block);
    Text floats = {0};
    double infinity = list_floats(&floats, history, place);
    const char *number = isnan(sought) ? "NaN" : sought < 0 ? "-inf" : "inf";
    Phrase lead =
        place.variable == REEL_NONE
            ? phrase("No variable of %s held %s before it wrote that", thread.text, number)
            : phrase("The first variable to %s %s is %s, in %s",
                     isnan(sought) ? "become" : "become and stay", number,
                     history_variable(history, place.variable)->name, thread.text);
    if (floats.length)
        *LIST_ADD(*search->clues) =
            (TrailClue){search->value,
                        text_format("%s, at %s. There, %s. Usual causes: %s.", lead.text,
                                    format_location(history->reel, line).text, floats.bytes,
                                    usual_causes(sought, isinf(infinity))),
                        line};
    text_free(&floats);
    return infinity;
}

static uint32_t run_of_write(const BlockHistory *history, TrailCell write) {
    for (uint32_t index = 0; index < history->history.runs.count; index++) {
        const ReelLineRun *run = history_run(history, index);
        for (uint32_t i = 0; i < run->access_count; i++) {
            const ReelLineAccess *access = &history->history.accesses.items[run->first_access + i];
            if (access->event == write.event && access->kind != EVENT_LOAD &&
                lanes_have(access->mask, write.thread % WARP_SIZE))
                return index;
        }
    }
    return REEL_NONE;
}

// The writer's lane, and those that have shuffled in its warp.
static uint32_t contributing_lanes(const ReelBlock *block, TrailCell write) {
    uint32_t lanes = lane_bit(write.thread % WARP_SIZE);
    for (uint32_t i = 0; i < write.event; i++)
        if (block->events.items[i].kind == EVENT_SHUFFLE &&
            block->events.items[i].warp == write.thread / WARP_SIZE)
            lanes |= block->events.items[i].mask;
    return lanes;
}

static void add_history_clues(Trail *trail, uint32_t index, bool reads_infinity,
                              TrailClues *clues) {
    TrailCell write = trail->values.items[index].write;
    double sought = trail_value_number(&trail->values.items[index]);
    const TrailBlock *block = trail_open_block(trail, write.launch, write.block);
    assert(block);
    const ReelLaunch *launch = &trail->reel->launches.items[write.launch];
    BlockHistory *history =
        history_open(trail->reel, launch, trail_block_position(launch, write.block), &block->block);
    NanSearch search = {history, contributing_lanes(&block->block, write), index, clues};
    HistoryPlace place = {write.thread, run_of_write(history, write), REEL_NONE};
    if (place.run != REEL_NONE) {
        place = first_variable(&search, sought, place);
        double infinity = add_line_clue(&search, sought, place);
        if (isnan(sought) && isinf(infinity) && !reads_infinity) {
            HistoryPlace earlier = first_variable(&search, infinity, place);
            if (earlier.run < place.run)
                add_line_clue(&search, infinity, earlier);
        }
    }
    history_free(history);
}

static int is_nan(const TrailValue *value) {
    return isnan(trail_value_number(value));
}

static int is_infinite(const TrailValue *value) {
    return isinf(trail_value_number(value));
}

static int is_unknown(const TrailValue *value) {
    return value->is_undefined || !value->has_bits;
}

// The first such value that this one was computed from, or NULL.
static const TrailSource *find_source(const Trail *trail, const TrailValue *value,
                                      int (*is_such)(const TrailValue *)) {
    for (uint32_t i = 0; i < value->source_count; i++) {
        const TrailSource *source = &trail->sources.items[value->first_source + i];
        if (source->role == SOURCE_VALUE && is_such(&trail->values.items[source->value]))
            return source;
    }
    return NULL;
}

// Goes back from a NaN through NaNs, or from an infinity through infinities. Returns the infinity
// that a NaN was made from, or REEL_NONE.
static uint32_t add_origin_clues(Trail *trail, uint32_t index, TrailClues *clues) {
    const Reel *reel = trail->reel;
    const TrailValue *values = trail->values.items;
    bool seeks_nan = is_nan(&values[index]);
    const TrailSource *source;
    // Writers are partly inferred, so a trail may have a cycle.
    for (size_t steps = 0;
         (source = find_source(trail, &values[index], seeks_nan ? is_nan : is_infinite)); steps++) {
        if (steps == trail->values.count)
            return REEL_NONE;
        index = source->value;
    }
    const TrailValue *value = &values[index];
    bool is_written = value->cause == CAUSE_THREAD;
    bool arises =
        value->is_followed && !value->has_more_sources && !find_source(trail, value, is_unknown);
    if (index == 0 && !arises)
        return REEL_NONE;
    Text text = {0};
    text_print(
        &text, "The %s %s %s, ", seeks_nan ? "NaN" : "infinity",
        arises ? "first reaches memory in" : "goes back to",
        trail_cell_name(reel, is_written ? value->write : value->cell, value->location, is_written)
            .text);
    if (is_written)
        trail_describe_write(&text, trail, value);
    else
        text_print(&text, "%s.", trail_format_origin(reel, value).text);
    source = arises ? find_source(trail, value, is_infinite) : NULL;
    if (source)
        text_print(&text, " It was computed from %s.", trail_format_source(trail, source).text);
    else if (arises)
        text_print(&text, " Every value in memory that went into it is finite.");
    size_t first = clues->count;
    *LIST_ADD(*clues) = (TrailClue){index, text_take(&text), value->location};
    if (arises)
        add_history_clues(trail, index, source != NULL, clues);
    if (clues->count > first + 1)
        clues->items[first].location.source = REEL_NONE; // the history has a better line
    else if (arises)
        *LIST_ADD(*clues) =
            (TrailClue){index,
                        text_format("Usual causes: %s.",
                                    usual_causes(trail_value_number(value), source != NULL)),
                        {REEL_NONE, 0}};
    return source ? source->value : REEL_NONE;
}

void trail_add_nan_clues(Trail *trail, TrailClues *clues) {
    uint32_t index = isfinite(trail_value_number(trail->values.items)) ? REEL_NONE : 0;
    while (index != REEL_NONE)
        index = add_origin_clues(trail, index, clues);
}
