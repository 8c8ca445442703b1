// Picks a cell or a thread, and works out which nodes that lights up.
#include "viz/views/cursor.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// How much is unpacked in search of a cell.
enum { LANES_SEARCHED = 1 << 23 };

void cursor_pick_nothing(ViewCursor *cursor) {
    free(cursor->highlighted);
    cursor->highlighted = NULL;
    cursor->moved_since_pick = false;
    cursor->slot = cursor->strip = cursor->thread = cursor->finding = REEL_NONE;
}

uint32_t cursor_picked_node(const ViewCursor *cursor) {
    return cursor->slot == REEL_NONE
               ? REEL_NONE
               : flow_version(cursor->flow, cursor->slot, cursor->strip, REEL_NONE);
}

static void highlight(ViewCursor *cursor, uint32_t node, uint32_t strip) {
    if (cursor->highlighted[node] <= strip)
        cursor->highlighted[node] = strip + 1;
}

static void highlight_sources(ViewCursor *cursor, const FlowNode *node) {
    for (uint32_t i = node->first_edge; i < node->first_edge + node->edge_count; i++) {
        uint32_t from = cursor->flow->edges.items[i].from;
        highlight(cursor, from, flow_source_strip(cursor->flow, from, node->strip));
    }
}

void cursor_pick_cell(ViewCursor *cursor, uint32_t slot, uint32_t strip) {
    cursor_pick_nothing(cursor);
    cursor->slot = slot;
    cursor->strip = strip;
    cursor->highlighted = alloc_zeroed(cursor->flow->nodes.count + 1, sizeof *cursor->highlighted);
    uint32_t picked = cursor_picked_node(cursor);
    if (picked == REEL_NONE)
        return;
    highlight(cursor, picked, strip);
    // Edges run from older nodes to newer, so one pass backwards finds all.
    for (uint32_t node = picked + 1; node-- > 0;)
        if (cursor->highlighted[node])
            highlight_sources(cursor, &cursor->flow->nodes.items[node]);
}

void cursor_pick_thread(ViewCursor *cursor, uint32_t thread) {
    cursor_pick_nothing(cursor);
    if (!cursor->recording || thread >= cursor->recording->threads)
        return;
    cursor->thread = thread;
    cursor_set_warp(cursor, thread / WARP_SIZE);
    const DataflowGraph *flow = cursor->flow;
    if (!flow)
        return;
    cursor->highlighted = alloc_zeroed(flow->nodes.count + 1, sizeof *cursor->highlighted);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const FlowNode *node = &flow->nodes.items[i];
        if (node->thread == thread && node->part + 1U == flow->part_count &&
            node->strip != REEL_NONE) {
            highlight(cursor, i, node->strip);
            highlight_sources(cursor, node);
        }
    }
}

static uint32_t find_named_slot(const DataflowGraph *flow, const FlowStrip *strip,
                                const char *name) {
    const FlowTrack *track = &flow->tracks.items[strip->track];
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
    const FlowStrip *strip = &cursor->flow->strips.items[index];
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

bool cursor_pick_named_cell(ViewCursor *cursor, const char *name, Error *error) {
    cursor_set_view(cursor, VIEW_DATAFLOW);
    const DataflowGraph *flow = cursor->flow;
    if (!flow)
        return error_set(error, "%s", cursor->empty_reason.message);
    uint32_t band = flow_last_part(flow)->first_band + cursor_stop(cursor), shown = 0;
    while (shown < flow->strips.count && flow->strips.items[shown].band <= band)
        shown++;
    // The strips played so far, latest first, and then those to come, last first.
    uint32_t count = (uint32_t)flow->strips.count;
    for (uint32_t i = 1; *name && i <= count; i++)
        if (pick_in_strip(cursor, (shown + count - i) % count, name))
            return true;
    return error_set(error, "this block touches no cell called '%s'.", name);
}

// Whether a block writes the cell in global memory; for a bare index, that cell of any array.
static bool writes_cell(const BlockRecording *recording, const char *name) {
    const char *open = strchr(name, '[');
    Phrase wanted = open ? phrase("%s", name) : phrase("[%s]", name);
    for (uint32_t position = 0; position < recording->length; position++) {
        const ReelEvent *event = recording_event(recording, position);
        bool writes = event->kind == EVENT_STORE || event->kind == EVENT_ATOMIC;
        EACH_LANE(lane, writes && event->space == SPACE_GLOBAL ? event->mask : 0) {
            uint64_t address = reel_lane(&recording->block, event, lane)->address;
            const ReelArray *array = recording_array(recording, SPACE_GLOBAL, address);
            for (uint32_t byte = 0; array && byte < event->width; byte += array->element_size)
                if (text_starts_with(format_element(array, address + byte, event->width).text +
                                         (open ? 0 : strlen(array->name)),
                                     wanted.text))
                    return true;
        }
    }
    return false;
}

static bool go_to_writer(ViewCursor *cursor, uint32_t launch, const char *name,
                         size_t *lanes_left) {
    for (size_t offset = 0;
         offset<cursor->reel->launches.items[launch].blocks.count && * lanes_left> 0; offset++) {
        Error ignored;
        BlockRecording *recording = recording_open(cursor->reel, launch, offset, &ignored);
        bool writes = recording && writes_cell(recording, name);
        size_t lanes = recording ? recording->block.lanes.count : 0;
        *lanes_left -= lanes < *lanes_left ? lanes : *lanes_left;
        recording_free(recording);
        if (writes) {
            cursor_set_launch(cursor, launch, offset);
            return true;
        }
    }
    return false;
}

bool cursor_find_cell(ViewCursor *cursor, const char *name, bool anywhere, Error *error) {
    size_t lanes_left = LANES_SEARCHED;
    bool found = !anywhere;
    for (uint32_t launch = (uint32_t)cursor->reel->launches.count; !found && launch-- > 0;)
        found = go_to_writer(cursor, launch, name, &lanes_left);
    cursor_set_view(cursor, VIEW_DATAFLOW);
    if (anywhere && found)
        cursor_set_stop(cursor, (uint32_t)cursor->stops.count - 1);
    if (cursor_pick_named_cell(cursor, name, error))
        return true;
    if (anywhere)
        error_set(error,
                  "no recorded block writes a cell called '%s'. Write one as out[33] or 33; "
                  "`warpreel run --record-block N` records one more block.",
                  name);
    return false;
}
