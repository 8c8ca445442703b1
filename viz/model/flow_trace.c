// Replays the events of a flow's parts, making its tracks, nodes, edges and strips.
#include "viz/model/flow.h"

#include "tracer/base/map.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PASSES = 8,        // strips that one round may make of one track, by storing to it again
    ADDRESS_DEPTH = 3, // indexes behind indexes that still get an arrow
    NODE_EDGES = 3 * LIMIT_ORIGINS,
    FLOW_EDGES = 1 << 23,
};

typedef struct {
    Flow *flow;
    Part *part;
    const ReelBlock *block;
    uint32_t band, position;
    Map tracks;                 // see track_for
    Map latest;                 // track and cell to node, plus 1
    Map strips;                 // see strip_for
    LIST(uint32_t) last_target; // by node: the latest edge out of it, plus 1
    const ReelArray *array;     // of the latest access, whose track is the likeliest for the next
    uint32_t track;
} Tracer;

static uint32_t part_index(const Tracer *tracer) {
    return (uint32_t)(tracer->part - tracer->flow->parts);
}

static uint32_t cell_size(const ReelEvent *event, const ReelArray *array) {
    uint32_t size = event->value_size < 8 ? event->value_size : 8;
    // A compiler may move two 4-byte elements as one 8-byte value.
    return array && array->element_size == 4 && size == 8 && event->kind != EVENT_ATOMIC ? 4 : size;
}

// Global arrays are shared by the parts; everything else belongs to one.
static uint32_t track_for(Tracer *tracer, const ReelEvent *event, uint64_t address) {
    const ReelArray *array = tracer->array;
    Space space = event->kind == EVENT_SHUFFLE ? SPACE_NONE : event->space;
    if (array && array->space == space && address - array->address < array->size)
        return tracer->track;
    array = space == SPACE_NONE ? NULL : take_array(tracer->part->take, space, address);
    uint64_t owner = space == SPACE_GLOBAL ? 0 : part_index(tracer) + 1;
    uint64_t identity = array ? array->address + 1 : space == SPACE_NONE ? event->site : 0;
    uint64_t *known = map_insert(&tracer->tracks, hash_word(hash_word(owner, space), identity));
    if (!*known) {
        *LIST_ADD(tracer->flow->tracks) = (Track){
            .space = space,
            .array = array,
            .part = part_index(tracer),
            .unit = 8,
            .kind = array && *array->type_name ? array->value_kind : event->value_kind,
            .origin = array ? array->origin : 0,
            .probes = {INT64_MIN, INT64_MIN, INT64_MIN},
        };
        *known = tracer->flow->tracks.count;
    }
    tracer->array = array;
    return tracer->track = (uint32_t)*known - 1;
}

// A track's cells are the size of the smallest value that is moved in it.
static void size_cells(Tracer *tracer, const ReelEvent *event) {
    EACH_LANE(lane, event->mask) {
        uint32_t index = track_for(tracer, event, reel_lane(tracer->block, event, lane)->address);
        Track *track = &tracer->flow->tracks.items[index];
        if (cell_size(event, track->array) < track->unit)
            track->unit = cell_size(event, track->array);
        if (event->value_kind == VALUE_FLOAT)
            track->kind = VALUE_FLOAT;
    }
}

// A small array is found once, in the band that first reads it; a large one piece by piece.
static uint32_t strip_for(Tracer *tracer, const Node *node, uint32_t band, bool is_new) {
    const ReelArray *array = tracer->array;
    bool found = node->kind == NODE_FOUND;
    bool once = found && is_new && array && array->size / array->element_size <= SMALL_TRACK;
    uint64_t when = once ? UINT64_MAX - part_index(tracer) : tracer->band;
    uint64_t *known = map_insert(
        &tracer->strips, hash_word(hash_word(node->track, when), found ? PASSES : node->pass));
    if (!*known) {
        *LIST_ADD(tracer->flow->strips) =
            (Strip){.track = node->track, .band = band, .array = array, .found = found};
        *known = tracer->flow->strips.count;
    }
    return (uint32_t)*known - 1;
}

// `is_new` says that its cell has had no node in this part.
static uint32_t add_node(Tracer *tracer, Node node, uint32_t band, bool is_new) {
    Flow *flow = tracer->flow;
    node.part = (uint8_t)part_index(tracer);
    node.position = tracer->position;
    node.site = take_event(tracer->part->take, tracer->position)->site;
    node.first_edge = (uint32_t)flow->edges.count;
    node.slot = node.strip = REEL_NONE;
    if (flow->tracks.items[node.track].space != SPACE_LOCAL) {
        node.strip = strip_for(tracer, &node, band, is_new);
        uint32_t last = flow_band_round(flow, flow->strips.items[node.strip].band)->last;
        node.position = last < node.position ? last : node.position;
    }
    *LIST_ADD(flow->nodes) = node;
    *LIST_ADD(tracer->last_target) = 0;
    return (uint32_t)flow->nodes.count - 1;
}

// Makes the newest node depend on another.
static void add_edge(Tracer *tracer, uint32_t from, bool chose_address) {
    Flow *flow = tracer->flow;
    uint32_t to = (uint32_t)flow->nodes.count - 1;
    if (from >= to)
        return;
    Node source = flow->nodes.items[from], *target = &flow->nodes.items[to];
    if (flow->tracks.items[source.track].space == SPACE_LOCAL) {
        for (uint32_t i = source.first_edge; i < source.first_edge + source.edge_count; i++)
            add_edge(tracer, flow->edges.items[i].from,
                     chose_address || flow->edges.items[i].chose_address);
        target->more_origins |= source.more_origins;
    } else if (tracer->last_target.items[from] > target->first_edge) {
        flow->edges.items[tracer->last_target.items[from] - 1].chose_address &= chose_address;
    } else if (target->edge_count == NODE_EDGES || flow->edges.count == FLOW_EDGES) {
        target->more_origins = true;
        flow->edges_omitted |= flow->edges.count == FLOW_EDGES;
    } else {
        *LIST_ADD(flow->edges) = (Edge){from, to, chose_address};
        tracer->last_target.items[from] = (uint32_t)flow->edges.count;
        target->edge_count++;
    }
}

static uint32_t *first_touch(const Tracer *tracer, const ReelLane *lane) {
    return &tracer->part->first_touch[lane - tracer->block->lanes.items];
}

static void follow_origins(Tracer *tracer, const ReelEvent *event, uint32_t lane, uint32_t offset,
                           int depth);

static void follow_origin(Tracer *tracer, const ReelOrigin *origin, uint32_t lane, int depth) {
    const Flow *flow = tracer->flow;
    const ReelEvent *event = &tracer->block->events.items[origin->event];
    if (!event_has_lanes(event->kind) || !lanes_have(event->mask, lane))
        return;
    uint32_t first = *first_touch(tracer, reel_lane(tracer->block, event, lane));
    if (first == 0)
        return;
    const uint32_t *touches = flow->touches.items + first;
    bool chose_address = origin->role == ORIGIN_ADDRESS;
    if (event->kind == EVENT_ATOMIC || event->kind == EVENT_SHUFFLE) {
        add_edge(tracer, touches[origin->role != ORIGIN_KEPT], chose_address);
    } else {
        uint32_t unit = flow->tracks.items[flow->nodes.items[touches[0]].track].unit;
        for (uint32_t byte = origin->from_byte;
             byte < (uint32_t)origin->from_byte + event->value_size && byte < event->width;
             byte += unit)
            add_edge(tracer, touches[byte / unit], chose_address);
    }
    if (origin->role != ORIGIN_KEPT && depth < ADDRESS_DEPTH)
        follow_origins(tracer, event, lane, REEL_NONE, depth + 1);
}

// Follows what chose a lane's address, and what made its value at `offset` unless that is none.
static void follow_origins(Tracer *tracer, const ReelEvent *event, uint32_t lane, uint32_t offset,
                           int depth) {
    const ReelLane *record = reel_lane(tracer->block, event, lane);
    for (uint32_t i = 0; i < record->origin_count; i++) {
        const ReelOrigin *origin = &tracer->block->origins.items[record->first_origin + i];
        if (origin->role == ORIGIN_ADDRESS ||
            origin->to_byte / event->value_size == offset / event->value_size)
            follow_origin(tracer, origin, lane, depth);
    }
}

static uint64_t *latest_node(Tracer *tracer, const Node *node) {
    bool is_private = tracer->flow->tracks.items[node->track].space == SPACE_LOCAL;
    uint64_t owner = (uint64_t)(is_private ? node->thread : 0) << 32 | node->track;
    return map_insert(&tracer->latest, hash_word(hash_word(0, owner), (uint64_t)node->cell));
}

// The node that a read saw: the latest, unless something unrecorded has changed the cell since.
// What an earlier part only found, or left far above, is shown again where it is read.
static uint32_t read_cell(Tracer *tracer, Node node) {
    uint64_t *latest = latest_node(tracer, &node);
    uint32_t before = (uint32_t)*latest - 1, part = part_index(tracer);
    Node old = *latest ? tracer->flow->nodes.items[before] : (Node){0};
    bool same = *latest && old.value == node.value;
    bool inherited = old.kind != NODE_FOUND || old.edge_count > 0;
    if (same && (old.part == part || (old.part + 1U == part && old.kind != NODE_FOUND)))
        return before;
    node.kind = NODE_FOUND;
    node.more_origins = false;
    *latest = add_node(tracer, node, tracer->band, !*latest || old.part != part) + 1;
    if (same && inherited)
        add_edge(tracer, before, false);
    return (uint32_t)*latest - 1;
}

static uint32_t write_cell(Tracer *tracer, Node node, NodeKind kind) {
    const Flow *flow = tracer->flow;
    uint64_t *latest = latest_node(tracer, &node);
    const Node *old = *latest ? &flow->nodes.items[*latest - 1] : NULL;
    if (old && old->kind != NODE_FOUND && old->strip != REEL_NONE &&
        flow->strips.items[old->strip].band == tracer->band)
        node.pass = (uint8_t)(old->pass + (kind == NODE_STORED && old->thread == node.thread &&
                                           old->pass + 1 < PASSES));
    node.kind = (uint8_t)kind;
    *latest = add_node(tracer, node, tracer->band, false) + 1;
    return (uint32_t)*latest - 1;
}

static void probe(Track *track, const Node *node, Dim3 block) {
    const uint32_t threads[] = {0, 1, block.x};
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        if (node->thread == threads[i] && track->probes[i] == INT64_MIN)
            track->probes[i] = node->cell;
}

// A reel does not have the types of a struct's fields. One that an integer instruction moves, with
// bits that as a float are below every normal number or are none, holds integers.
static void note_field(Track *track, const Node *node, const ReelEvent *event) {
    if (track->kind != VALUE_FLOAT || event->value_kind == VALUE_FLOAT || node->undefined)
        return;
    double number = fabs(value_number(node->value, track->unit, VALUE_FLOAT));
    if (isnan(number) || (number > 0 && number < (track->unit == 8 ? DBL_MIN : FLT_MIN)))
        track->whole_fields |= track_field(track, node->cell);
}

static void trace_access(Tracer *tracer, const ReelEvent *event, uint32_t lane) {
    Flow *flow = tracer->flow;
    const ReelLane *record = reel_lane(tracer->block, event, lane);
    Node node = {.track = track_for(tracer, event, record->address)};
    Track *track = &flow->tracks.items[node.track];
    node.thread = (uint16_t)event_thread(event, lane);
    node.cell = divide_down((int64_t)(record->address - track->origin), track->unit);
    node.undefined = record->undefined;
    node.more_origins = record->more_origins;
    probe(track, &node, tracer->part->take->launch->block);
    uint32_t first = (uint32_t)flow->touches.count;
    for (uint32_t offset = 0; offset < event->width; offset += track->unit, node.cell++) {
        uint32_t found = REEL_NONE;
        if (event->kind == EVENT_ATOMIC) {
            node.value = lane_bits(record, offset + 8, track->unit);
            found = read_cell(tracer, node);
        }
        node.value = lane_bits(record, offset, track->unit);
        note_field(track, &node, event);
        *LIST_ADD(flow->touches) =
            event->kind == EVENT_LOAD
                ? read_cell(tracer, node)
                : write_cell(tracer, node, found == REEL_NONE ? NODE_STORED : NODE_ATOMIC);
        if (found != REEL_NONE) {
            *LIST_ADD(flow->touches) = found;
            add_edge(tracer, found, false);
        }
        if (event->kind != EVENT_LOAD)
            follow_origins(tracer, event, lane, offset, 0);
    }
    *first_touch(tracer, record) = first;
}

// What lanes offer is the result of the shuffles that it came from, and is drawn in their band.
static uint32_t band_of_offer(const Tracer *tracer, const ReelEvent *event) {
    const ReelBlock *block = tracer->block;
    uint32_t back = REEL_NONE;
    EACH_LANE(lane, event->mask) {
        const ReelLane *record = reel_lane(block, event, lane);
        for (uint32_t i = 0; i < record->origin_count; i++) {
            const ReelOrigin *origin = &block->origins.items[record->first_origin + i];
            const ReelEvent *source = &block->events.items[origin->event];
            if (source->step == event->step && origin->role != ORIGIN_ADDRESS &&
                event->round - source->round < back)
                back = event->round - source->round;
        }
    }
    return back <= tracer->band - tracer->part->first_band ? tracer->band - back : tracer->band;
}

static bool is_kept(const Flow *flow, const Node *node) {
    if (node->edge_count != 1)
        return false;
    const Node *source = &flow->nodes.items[flow->edges.items[node->first_edge].from];
    return source->kind == NODE_OFFERED && source->thread == node->thread &&
           source->value == node->value;
}

static void trace_shuffle(Tracer *tracer, const ReelEvent *event) {
    Flow *flow = tracer->flow;
    Node node = {.track = track_for(tracer, event, 0), .kind = NODE_OFFERED};
    uint32_t band = band_of_offer(tracer, event);
    uint32_t offers[WARP_SIZE];
    memset(offers, 0xff, sizeof offers);
    EACH_LANE(lane, event->mask) {
        const ReelLane *record = reel_lane(tracer->block, event, lane);
        node.cell = node.thread = (uint16_t)event_thread(event, lane);
        node.value = lane_bits(record, 8, flow->tracks.items[node.track].unit);
        node.more_origins = record->more_origins;
        offers[lane] = add_node(tracer, node, band, false);
        follow_origins(tracer, event, lane, 0, 0);
        flow->nodes.items[offers[lane]].kept = is_kept(flow, &flow->nodes.items[offers[lane]]);
    }
    EACH_LANE(lane, event->mask) {
        const ReelLane *record = reel_lane(tracer->block, event, lane);
        *first_touch(tracer, record) = (uint32_t)flow->touches.count;
        *LIST_ADD(flow->touches) = offers[lane];
        *LIST_ADD(flow->touches) = offers[record->address % WARP_SIZE];
    }
}

static void trace_event(Tracer *tracer, const ReelEvent *event) {
    if (event->kind == EVENT_SHUFFLE)
        trace_shuffle(tracer, event);
    EACH_LANE(lane, event_is_access(event) ? event->mask : 0) {
        trace_access(tracer, event, lane);
    }
}

static void replay(Tracer *tracer, void (*visit)(Tracer *, const ReelEvent *)) {
    for (uint32_t i = 0; i < tracer->flow->part_count; i++) {
        tracer->part = &tracer->flow->parts[i];
        tracer->array = NULL;
        const Take *take = tracer->part->take;
        tracer->block = &take->block;
        for (tracer->position = 0; tracer->position < take->length; tracer->position++) {
            tracer->band = tracer->part->first_band + take_round_at(take, tracer->position);
            if (event_has_lanes(take_event(take, tracer->position)->kind))
                visit(tracer, take_event(take, tracer->position));
        }
    }
}

// Edges run from older nodes to newer, so one pass backwards finds all that memory depends on.
static void mark_unused(Flow *flow) {
    bool stores = false, whole = !flow->edges_omitted && !flow->origins_omitted;
    for (uint32_t i = 0; i < flow->part_count; i++)
        whole &= flow->parts[i].take->block.events_omitted == 0 &&
                 flow->parts[i].take->launch->outcome == LAUNCH_COMPLETED;
    Node *nodes = flow->nodes.items;
    for (size_t i = 0; i < flow->edges.count; i++)
        stores |= nodes[flow->edges.items[i].from].kind == NODE_OFFERED &&
                  nodes[flow->edges.items[i].to].kind != NODE_OFFERED;
    for (size_t i = 0; i < flow->nodes.count; i++)
        nodes[i].unused = whole && stores && nodes[i].kind == NODE_OFFERED;
    for (size_t i = flow->edges.count; i-- > 0;)
        nodes[flow->edges.items[i].from].unused &= nodes[flow->edges.items[i].to].unused;
}

void flow_trace(Flow *flow) {
    Tracer tracer = {.flow = flow};
    // Place 0 stays unused, to stand for a lane that has not been replayed.
    *LIST_ADD(flow->touches) = REEL_NONE;
    replay(&tracer, size_cells);
    replay(&tracer, trace_event);
    for (size_t i = 0; i < flow->nodes.count; i++)
        flow->origins_omitted |= flow->nodes.items[i].more_origins;
    mark_unused(flow);
    map_free(&tracer.tracks);
    map_free(&tracer.latest);
    map_free(&tracer.strips);
    free(tracer.last_target.items);
}
