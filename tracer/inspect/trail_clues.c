#include "tracer/inspect/trail_clues.h"

#include "tracer/inspect/names.h"
#include "tracer/inspect/trail_parts.h"
#include "tracer/inspect/trail_words.h"

#include <math.h>
#include <stdlib.h>

enum { INTEGER_ARRAYS_NAMED = 2 };

// The line of the last branch that a thread ran before an event.
static ReelLocation last_test(const TrailBlock *block, uint32_t thread, uint32_t event) {
    while (event-- > 0) {
        const ReelEvent *earlier = &block->block.events.items[event];
        if (earlier->kind == EVENT_BRANCH && earlier->warp == thread / WARP_SIZE &&
            lanes_have(earlier->mask, thread % WARP_SIZE))
            return trail_event_location(block, event);
    }
    return (ReelLocation){REEL_NONE, 0};
}

// Only threads that missed a barrier before the read count: the others may simply have finished.
static bool add_exit_clue(Trail *trail, uint32_t index, TrailClues *clues) {
    const TrailValue *value = &trail->values.items[index];
    TrailCell cell = value->cell;
    if (value->cause != CAUSE_NOTHING || cell.space != SPACE_SHARED || cell.event == REEL_NONE)
        return false;
    const TrailBlock *block = trail_open_block(trail, cell.launch, cell.block);
    if (!block)
        return false;
    const ReelEvent *events = block->block.events.items;
    uint32_t count = 0, first = REEL_NONE, first_exit = 0;
    for (uint32_t i = 0; events[i].step < events[cell.event].step; i++) {
        if (events[i].kind != EVENT_EXIT)
            continue;
        uint32_t thread = events[i].warp * (uint32_t)WARP_SIZE + lanes_first(events[i].mask);
        count += lanes_count(events[i].mask);
        first_exit = thread < first ? i : first_exit;
        first = thread < first ? thread : first;
    }
    if (count == 0)
        return false;
    const Reel *reel = trail->reel;
    ReelLocation test = last_test(block, first, first_exit);
    *LIST_ADD(*clues) = (TrailClue){
        index,
        text_format(
            "Nothing wrote %s, and %s had returned before the barrier. The first is %s%s.",
            trail_cell_name(reel, cell, trail_event_location(block, cell.event), false).text,
            format_plural(count, "thread").text,
            trail_format_thread(reel, cell.launch, cell.block, first).text,
            test.source == REEL_NONE
                ? ""
                : phrase(", whose last test was at %s", format_location(reel, test).text).text),
        test};
    return true;
}

static bool has_fraction(const TrailValue *value) {
    double number = trail_value_number(value);
    return isfinite(number) && number != trunc(number);
}

// `named` has the arrays that have a clue.
static void add_integer_clue(const Trail *trail, uint32_t index, Map *named, TrailClues *clues) {
    const Reel *reel = trail->reel;
    const TrailValue *value = &trail->values.items[index];
    if (!value->is_followed || !value->has_bits || value->kind == VALUE_FLOAT)
        return;
    // Without a declared type, it may be a float that was moved as bits.
    const ReelArray *array = trail_array(reel, value->write);
    if (!array || !*array->type_name || array->value_kind == VALUE_FLOAT || array->fields.count)
        return;
    for (uint32_t i = 0; i < value->source_count; i++) {
        const TrailSource *source = &trail->sources.items[value->first_source + i];
        const TrailValue *read = &trail->values.items[source->value];
        if (source->role != SOURCE_VALUE || !has_fraction(read) || read->bits == value->bits)
            continue;
        if ((*map_insert(named, (uintptr_t)array))++ == 0)
            *LIST_ADD(*clues) = (TrailClue){
                index,
                text_format("%s is an array of %s, which keeps no fraction: %s = %s was computed "
                            "from %s, at %s.",
                            trail_array_name(reel, array, value->location, true).text,
                            array->type_name,
                            trail_cell_name(reel, value->write, value->location, true).text,
                            trail_format_value(value).text, trail_format_source(trail, source).text,
                            format_location(reel, value->location).text),
                value->location};
        return;
    }
}

// An integer that only chose an index or a branch is meant to be one, and so is an integer result.
static void add_integer_clues(const Trail *trail, TrailClues *clues) {
    if (trail->values.items->kind != VALUE_FLOAT)
        return;
    TrailIndexes pending = {0};
    Map reached = {0}, named = {0};
    *LIST_ADD(pending) = 0;
    for (size_t i = 0; i < pending.count && named.count < INTEGER_ARRAYS_NAMED; i++) {
        const TrailValue *value = &trail->values.items[pending.items[i]];
        add_integer_clue(trail, pending.items[i], &named, clues);
        for (uint32_t j = 0; j < value->source_count; j++) {
            const TrailSource *source = &trail->sources.items[value->first_source + j];
            if (source->role == SOURCE_VALUE && (*map_insert(&reached, source->value))++ == 0)
                *LIST_ADD(pending) = source->value;
        }
    }
    free(pending.items);
    map_free(&reached);
    map_free(&named);
}

TrailClues trail_find_clues(Trail *trail) {
    TrailClues clues = {0};
    for (uint32_t i = 0; i < trail->values.count; i++)
        if (add_exit_clue(trail, i, &clues))
            break;
    trail_add_nan_clues(trail, &clues);
    add_integer_clues(trail, &clues);
    return clues;
}

void trail_clues_free(TrailClues *clues) {
    for (size_t i = 0; i < clues->count; i++)
        free(clues->items[i].message);
    free(clues->items);
    *clues = (TrailClues){0};
}
