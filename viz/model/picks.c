// Picks a cell or a thread, and works out which nodes that lights up.
#include "viz/model/deck.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// How much is unpacked in search of a cell.
enum { LANES_SEARCHED = 1 << 23 };

void deck_pick_nothing(Deck *deck) {
    free(deck->lit);
    deck->lit = NULL;
    deck->moved_on = false;
    deck->slot = deck->strip = deck->thread = deck->finding = REEL_NONE;
}

uint32_t deck_picked_node(const Deck *deck) {
    return deck->slot == REEL_NONE ? REEL_NONE
                                   : flow_version(deck->flow, deck->slot, deck->strip, REEL_NONE);
}

static void light(Deck *deck, uint32_t node, uint32_t strip) {
    if (deck->lit[node] <= strip)
        deck->lit[node] = strip + 1;
}

static void light_sources(Deck *deck, const Node *node) {
    for (uint32_t i = node->first_edge; i < node->first_edge + node->edge_count; i++) {
        uint32_t from = deck->flow->edges.items[i].from;
        light(deck, from, flow_source_strip(deck->flow, from, node->strip));
    }
}

void deck_pick_cell(Deck *deck, uint32_t slot, uint32_t strip) {
    deck_pick_nothing(deck);
    deck->slot = slot;
    deck->strip = strip;
    deck->lit = alloc_zeroed(deck->flow->nodes.count + 1, sizeof *deck->lit);
    uint32_t picked = deck_picked_node(deck);
    if (picked == REEL_NONE)
        return;
    light(deck, picked, strip);
    // Edges run from older nodes to newer, so one pass backwards finds all.
    for (uint32_t node = picked + 1; node-- > 0;)
        if (deck->lit[node])
            light_sources(deck, &deck->flow->nodes.items[node]);
}

void deck_pick_thread(Deck *deck, uint32_t thread) {
    deck_pick_nothing(deck);
    if (!deck->take || thread >= deck->take->threads)
        return;
    deck->thread = thread;
    deck_set_warp(deck, thread / WARP_SIZE);
    const Flow *flow = deck->flow;
    if (!flow)
        return;
    deck->lit = alloc_zeroed(flow->nodes.count + 1, sizeof *deck->lit);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const Node *node = &flow->nodes.items[i];
        if (node->thread == thread && node->part + 1U == flow->part_count &&
            node->strip != REEL_NONE) {
            light(deck, i, node->strip);
            light_sources(deck, node);
        }
    }
}

static uint32_t find_named_slot(const Flow *flow, const Strip *strip, const char *name) {
    const Track *track = &flow->tracks.items[strip->track];
    Phrase wanted = !isdigit((unsigned char)*name) ? phrase("%s", name)
                    : track->space == SPACE_NONE
                        ? phrase("a register of thread %s", name)
                        : phrase("%s[%s]", words_array(strip->array), name);
    size_t length = strlen(wanted.text);
    if (strip->array && !text_starts_with(wanted.text, strip->array->name))
        return REEL_NONE;
    for (uint32_t place = 0; place < track->rows * track->columns; place++) {
        uint32_t slot = track->first_slot + place;
        if (!flow_strip_shows(flow, strip, slot))
            continue;
        Phrase own = flow_slot_name(flow, strip, slot);
        if (strncmp(own.text, wanted.text, length) == 0 &&
            (!own.text[length] || wanted.text[length - 1] == ']'))
            return slot;
    }
    return REEL_NONE;
}

static bool pick_in_strip(Deck *deck, uint32_t index, const char *name) {
    const Strip *strip = &deck->flow->strips.items[index];
    uint32_t first_band = flow_last_part(deck->flow)->first_band;
    uint32_t slot = strip->band < first_band ? REEL_NONE : find_named_slot(deck->flow, strip, name);
    if (slot == REEL_NONE)
        return false;
    if (strip->band - first_band > deck_stop(deck))
        deck_set_stop(deck, strip->band - first_band);
    deck_pick_cell(deck, slot, index);
    deck->camera.seeks_cell = true;
    return true;
}

bool deck_pick_named_cell(Deck *deck, const char *name, Error *error) {
    deck_set_view(deck, VIEW_DATAFLOW);
    const Flow *flow = deck->flow;
    if (!flow)
        return error_set(error, "%s", deck->absence.message);
    uint32_t band = flow_last_part(flow)->first_band + deck_stop(deck), shown = 0;
    while (shown < flow->strips.count && flow->strips.items[shown].band <= band)
        shown++;
    // The strips played so far, latest first, and then those to come, last first.
    uint32_t count = (uint32_t)flow->strips.count;
    for (uint32_t i = 1; *name && i <= count; i++)
        if (pick_in_strip(deck, (shown + count - i) % count, name))
            return true;
    return error_set(error, "this block touches no cell called '%s'.", name);
}

// Whether a block writes the cell in global memory; for a bare index, that cell of any array.
static bool writes_cell(const Take *take, const char *name) {
    const char *open = strchr(name, '[');
    Phrase wanted = open ? phrase("%s", name) : phrase("[%s]", name);
    for (uint32_t position = 0; position < take->length; position++) {
        const ReelEvent *event = take_event(take, position);
        bool writes = event->kind == EVENT_STORE || event->kind == EVENT_ATOMIC;
        EACH_LANE(lane, writes && event->space == SPACE_GLOBAL ? event->mask : 0) {
            uint64_t address = reel_lane(&take->block, event, lane)->address;
            const ReelArray *array = take_array(take, SPACE_GLOBAL, address);
            for (uint32_t byte = 0; array && byte < event->width; byte += array->element_size)
                if (text_starts_with(words_element(array, address + byte, event->width).text +
                                         (open ? 0 : strlen(array->name)),
                                     wanted.text))
                    return true;
        }
    }
    return false;
}

static bool go_to_writer(Deck *deck, uint32_t launch, const char *name, size_t *lanes_left) {
    for (size_t place = 0; place<deck->reel->launches.items[launch].blocks.count && * lanes_left> 0;
         place++) {
        Error ignored;
        Take *take = take_open(deck->reel, launch, place, &ignored);
        bool writes = take && writes_cell(take, name);
        size_t lanes = take ? take->block.lanes.count : 0;
        *lanes_left -= lanes < *lanes_left ? lanes : *lanes_left;
        take_free(take);
        if (writes) {
            deck_set_launch(deck, launch, place);
            return true;
        }
    }
    return false;
}

bool deck_find_cell(Deck *deck, const char *name, bool anywhere, Error *error) {
    size_t lanes_left = LANES_SEARCHED;
    bool found = !anywhere;
    for (uint32_t launch = (uint32_t)deck->reel->launches.count; !found && launch-- > 0;)
        found = go_to_writer(deck, launch, name, &lanes_left);
    deck_set_view(deck, VIEW_DATAFLOW);
    if (anywhere && found)
        deck_set_stop(deck, (uint32_t)deck->stops.count - 1);
    if (deck_pick_named_cell(deck, name, error))
        return true;
    if (anywhere)
        error_set(error,
                  "no recorded block writes a cell called '%s'. Write one as out[33] or 33; "
                  "`warpreel run --record-block N` records one more block.",
                  name);
    return false;
}
