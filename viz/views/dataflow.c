// The dataflow view: a row for each round, with arrows from the cells read to the cells written.
// A stop is a round. The other dataflow_ files lay it out and draw it.
#include "viz/views/dataflow.h"

#include <ctype.h>
#include <string.h>

// The last fully recorded round in which a thread is busy, so that the picture is complete.
static void go_to_highlight(ViewCursor *cursor, bool any_warp) {
    (void)any_warp;
    uint32_t stop = cursor_last_complete_stop(cursor);
    while (stop > 0 && cursor->recording->rounds.items[stop].busy == 0)
        stop--;
    cursor_set_stop(cursor, stop);
}

static void caption(Text *out, const ViewCursor *cursor, uint32_t stop) {
    describe_round(out, cursor->recording, &cursor->recording->rounds.items[stop]);
}

static void describe_omissions(Text *out, const ViewCursor *cursor) {
    if (cursor->flow && cursor->flow->origins_omitted)
        text_print(out, "A value from tensor cores, or with over %d sources, lacks some arrows. ",
                   LIMIT_ORIGINS);
    if (cursor->flow && cursor->flow->edges_omitted)
        text_print(out, "The last arrows are left out. ");
}

// The line that wrote the picked cell; else every line that moves data in the round.
static void focus_source(const ViewCursor *cursor, SourceFocus *focus) {
    uint32_t picked = cursor_picked_node(cursor);
    if (picked != REEL_NONE && !cursor->moved_since_pick) {
        const DataflowNode *node = &cursor->flow->nodes.items[picked];
        const ReelKernel *kernel = cursor->flow->parts[node->part].recording->kernel;
        *focus =
            (SourceFocus){kernel->sites.items[node->site].location, REEL_NONE, .tone = TONE_PICKED};
    } else if (cursor->recording && !cursor_is_inside_stop(cursor)) {
        source_focus_on_round(focus, cursor);
    }
}

static void tooltip(Text *out, const ViewCursor *cursor, HitTarget target) {
    if (target.kind == TARGET_CELL)
        describe_cell(out, cursor->flow, target.index, target.within);
    else
        caption(out, cursor, target.index);
}

static void handle_click(ViewCursor *cursor, ViewClick *click) {
    if (click->target.kind == TARGET_ROUND)
        cursor_set_stop(cursor, click->target.index);
    else if (cursor->slot == click->target.index && cursor->strip == click->target.within)
        cursor_pick_nothing(cursor);
    else
        cursor_pick_cell(cursor, click->target.index, click->target.within);
}

static uint32_t find_named_slot(const DataflowGraph *flow, const DataflowStrip *strip,
                                const char *name) {
    const DataflowTrack *track = &flow->tracks.items[strip->track];
    Phrase wanted = !isdigit((unsigned char)*name) ? phrase("%s", name)
                    : track->space == SPACE_NONE
                        ? phrase("a register of thread %s", name)
                        : phrase("%s[%s]", format_array(strip->array), name);
    size_t length = strlen(wanted.text);
    if (strip->array && !text_starts_with(wanted.text, strip->array->name))
        return REEL_NONE;
    for (uint32_t offset = 0; offset < track->rows * track->columns; offset++) {
        uint32_t slot = track->first_slot + offset;
        if (!flow_strip_shows(flow, strip, slot))
            continue;
        Phrase own = flow_slot_name(flow, strip, slot);
        if (strncmp(own.text, wanted.text, length) == 0 &&
            (!own.text[length] || wanted.text[length - 1] == ']'))
            return slot;
    }
    return REEL_NONE;
}

static bool pick_in_strip(ViewCursor *cursor, uint32_t index, const char *name) {
    const DataflowStrip *strip = &cursor->flow->strips.items[index];
    uint32_t first_band = flow_last_part(cursor->flow)->first_band;
    uint32_t slot =
        strip->band < first_band ? REEL_NONE : find_named_slot(cursor->flow, strip, name);
    if (slot == REEL_NONE)
        return false;
    if (strip->band - first_band > cursor_stop(cursor))
        cursor_set_stop(cursor, strip->band - first_band);
    cursor_pick_cell(cursor, slot, index);
    cursor->camera.seeks_cell = true;
    return true;
}

static bool pick_cell(ViewCursor *cursor, const char *name, Error *error) {
    const DataflowGraph *flow = cursor->flow;
    if (!flow)
        return error_set(error, "%s", cursor->empty_reason.message);
    uint32_t band = flow_last_part(flow)->first_band + cursor_stop(cursor), shown = 0;
    while (shown < flow->strips.count && flow->strips.items[shown].band <= band)
        shown++;
    // Search the strips played so far, latest first, and then the rest, last first.
    uint32_t count = (uint32_t)flow->strips.count;
    for (uint32_t i = 1; *name && i <= count; i++)
        if (pick_in_strip(cursor, (shown + count - i) % count, name))
            return true;
    return error_set(
        error,
        cursor->recording->is_cut
            ? "the recording of this block ends before any access to a cell called '%s'."
            : "this block touches no cell called '%s'.",
        name);
}

static Phrase picked_cell_name(const ViewCursor *cursor) {
    if (cursor->slot == REEL_NONE)
        return (Phrase){""};
    return flow_slot_name(cursor->flow, &cursor->flow->strips.items[cursor->strip], cursor->slot);
}

static void describe_picked_cell(Text *out, const ViewCursor *cursor) {
    if (cursor->slot != REEL_NONE)
        describe_cell(out, cursor->flow, cursor->slot, cursor->strip);
}

const View DATAFLOW_VIEW = {
    .title = "Dataflow",
    .key = "1",
    .help = "Values in memory, round by round, and which came from which.",
    .needs_launch = true,
    .needs_block = true,
    .needs_flow = true,
    .find_stops = cursor_add_round_stops,
    .steps_by_event = true,
    .go_to_highlight = go_to_highlight,
    .caption = caption,
    .describe_omissions = describe_omissions,
    .focus_source = focus_source,
    .tooltip = tooltip,
    .click = handle_click,
    .pick_cell = pick_cell,
    .picked_cell_name = picked_cell_name,
    .describe_picked_cell = describe_picked_cell,
    .draw = draw_dataflow,
    .compares_processors = true,
    .quiz_shows_stops = true,
};
