// Walks a block's dependence graph back from one write, to the reads and tests that it depends on.
// Shuffles and votes are passed through, into the lanes that they took from.
#include "tracer/base/numbers.h"
#include "tracer/inspect/lookup.h"
#include "tracer/inspect/trail_parts.h"

#include <stdlib.h>

enum { MAX_VISITS = 1 << 18, ANY_BYTE = UINT8_MAX };

// A node of the graph to visit; or with node 0, what an event gave.
typedef struct {
    uint32_t node, event, from_byte, lane;
    SourceRole role;
    ReelLocation test;
} Visit;

typedef struct {
    Trail *trail;
    const TrailBlock *block;
    LIST(Visit) pending[SOURCE_ROLE_COUNT];
    Map seen;
    size_t first_test;
    bool is_whole;
} SourceWalk;

// Tags for the keys of `seen`.
enum { SEEN_NODE, SEEN_RESULT, SEEN_TEST, SEEN_READ };

static bool is_new(SourceWalk *walk, uint64_t tag, uint64_t what, uint64_t within) {
    return (*map_insert(&walk->seen, hash_word(hash_word(hash_word(0, tag), what), within)))++ == 0;
}

static uint64_t context_of(const Visit *visit) {
    uint64_t line =
        visit->role == SOURCE_TEST ? hash_word(visit->test.source, visit->test.line) : 0;
    return hash_word(hash_word(line, visit->role), visit->lane);
}

static size_t first_use(const ReelBlock *block, uint32_t event) {
    size_t low = 0, high = block->uses.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (block->uses.items[middle].event < event)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Where there is no graph, the origins give up to LIMIT_ORIGINS sources, and no tests.
static void push_origins(SourceWalk *walk, Visit visit, bool of_address, uint32_t byte) {
    const ReelBlock *block = &walk->block->block;
    const ReelEvent *event = &block->events.items[visit.event];
    if (!event_has_lanes(event->kind) || !lanes_have(event->mask, visit.lane))
        return;
    const ReelLane *lane = reel_lane(block, event, visit.lane);
    walk->is_whole &= !lane->more_origins;
    for (uint32_t i = 0; i < lane->origin_count; i++) {
        const ReelOrigin *origin = &block->origins.items[lane->first_origin + i];
        if ((origin->role == ORIGIN_ADDRESS) != of_address ||
            (byte != ANY_BYTE && byte - origin->to_byte >= event->value_size))
            continue;
        Visit next = {0, origin->event, origin->from_byte, visit.lane, visit.role, visit.test};
        if (origin->role == ORIGIN_KEPT && block->events.items[origin->event].kind == EVENT_SHUFFLE)
            next.from_byte = ANY_BYTE;
        *LIST_ADD(walk->pending[visit.role]) = next;
    }
}

// Queues what a lane of the visit's event depends on: its address, or its value at a byte.
static void push_uses(SourceWalk *walk, Visit visit, bool of_address, uint32_t byte) {
    const ReelBlock *block = &walk->block->block;
    if (of_address && visit.role != SOURCE_TEST)
        visit = (Visit){0, visit.event, 0, visit.lane, SOURCE_ADDRESS, {REEL_NONE, 0}};
    if (visit.event >= block->events_explained) {
        push_origins(walk, visit, of_address, byte);
        return;
    }
    uint32_t size = block->events.items[visit.event].value_size;
    for (size_t i = first_use(block, visit.event);
         i < block->uses.count && block->uses.items[i].event == visit.event; i++) {
        const ReelUse *use = &block->uses.items[i];
        visit.node = use->node;
        if (lanes_have(use->mask, visit.lane) && (use->role == USED_AS_ADDRESS) == of_address &&
            (use->role != USED_AS_PART || byte - use->to_byte < size))
            *LIST_ADD(walk->pending[visit.role]) = visit;
    }
}

static void add_test(SourceWalk *walk, Visit visit) {
    Trail *trail = walk->trail;
    // Which way an index was computed matters less than which cell it chose.
    if (visit.role == SOURCE_ADDRESS || !is_new(walk, SEEN_TEST, visit.event, visit.lane))
        return;
    visit.role = SOURCE_TEST;
    visit.test = trail_event_location(walk->block, visit.event);
    size_t i = walk->first_test;
    while (i < trail->tests.count && !same_line(trail->tests.items[i], visit.test))
        i++;
    if (i == trail->tests.count)
        *LIST_ADD(trail->tests) = visit.test;
    push_uses(walk, visit, false, 0);
}

// A value that spans several fields of a struct is one source for each.
static void add_read(SourceWalk *walk, Visit visit) {
    const TrailBlock *block = walk->block;
    const ReelEvent *event = &block->block.events.items[visit.event];
    uint64_t address = reel_lane(&block->block, event, visit.lane)->address + visit.from_byte;
    const ReelArray *array =
        array_near(&walk->trail->reel->launches.items[block->launch], event->space, address);
    uint32_t size = event->value_size < 8 ? event->value_size : 8;
    for (uint32_t byte = 0, part = 0; byte < size; byte += part) {
        const ReelField *field = array ? reel_field_at(array, address + byte) : NULL;
        part = field && field->size < size - byte ? field->size : size - byte;
        bool is_padding = !field && byte > 0;
        bool is_first = is_new(walk, SEEN_READ, hash_word(visit.event, address + byte), visit.lane);
        if (is_padding || (visit.role == SOURCE_ADDRESS && !is_first))
            continue;
        *LIST_ADD(walk->trail->sources) = (TrailSource){
            .cell = {event->space, address + byte, part, block->launch, block->index, visit.event,
                     event->warp * (uint32_t)WARP_SIZE + visit.lane, event->kind == EVENT_STORE},
            visit.role,
            trail_event_location(block, visit.event),
            visit.test,
            event->kind == EVENT_ATOMIC};
    }
}

static void visit_result(SourceWalk *walk, Visit visit) {
    const ReelBlock *block = &walk->block->block;
    const ReelEvent *event = &block->events.items[visit.event];
    if (!lanes_have(event->mask, visit.lane) ||
        !is_new(walk, SEEN_RESULT, hash_word(visit.event, visit.from_byte), context_of(&visit)))
        return;
    if (EVENT_KINDS[event->kind].is_access) {
        add_read(walk, visit);
        push_uses(walk, visit, true, ANY_BYTE);
    } else if (event->kind == EVENT_SHUFFLE) {
        push_uses(walk, visit, true, ANY_BYTE);
        if (visit.from_byte != ANY_BYTE)
            visit.lane = (uint32_t)reel_lane(block, event, visit.lane)->address;
        push_uses(walk, visit, false, 0);
    } else if (event->kind == EVENT_VOTE) {
        EACH_LANE(lane, event->mask) {
            visit.lane = lane;
            push_uses(walk, visit, false, 0);
        }
    } else {
        add_test(walk, visit);
    }
}

static void visit_node(SourceWalk *walk, Visit visit) {
    if (visit.node && !is_new(walk, SEEN_NODE, visit.node, context_of(&visit)))
        return;
    const ReelNode *node = visit.node ? &walk->block->block.nodes.items[visit.node] : NULL;
    if (node && node->left) {
        uint32_t joined[] = {visit.node - node->right, visit.node - node->left};
        for (size_t i = 0; i < COUNT_OF(joined); i++) {
            visit.node = joined[i];
            *LIST_ADD(walk->pending[visit.role]) = visit;
        }
        return;
    }
    if (node)
        visit = (Visit){0, node->event, node->from_byte, visit.lane, visit.role, visit.test};
    visit_result(walk, visit);
}

static int by_role_and_line(const void *left, const void *right) {
    const TrailSource *one = left, *other = right;
    const uint64_t keys[][2] = {{one->role, other->role},
                                {one->test.source, other->test.source},
                                {one->test.line, other->test.line},
                                {one->cell.event, other->cell.event},
                                {one->cell.thread, other->cell.thread},
                                {one->cell.address, other->cell.address}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(keys) && keys[i][0] == keys[i][1])
        i++;
    return compare_counts(keys[i][0], keys[i][1]);
}

static bool add_sources(Trail *trail, const TrailBlock *block, TrailCell write, bool of_value) {
    SourceWalk walk = {trail, block, .first_test = trail->tests.count, .is_whole = true};
    const ReelEvent *event = &block->block.events.items[write.event];
    Visit start = {.event = write.event, .lane = write.thread % WARP_SIZE, .test = {REEL_NONE, 0}};
    size_t first = trail->sources.count;
    if (of_value && event->kind == EVENT_ATOMIC)
        add_read(&walk, start);
    if (of_value)
        push_uses(&walk, start, false,
                  (uint32_t)(write.address - reel_lane(&block->block, event, start.lane)->address));
    push_uses(&walk, start, true, ANY_BYTE);
    // A visit queues only its own role or a later one.
    for (SourceRole role = 0; role < SOURCE_ROLE_COUNT; role++) {
        while (walk.pending[role].count > 0 && walk.seen.count < MAX_VISITS)
            visit_node(&walk, walk.pending[role].items[--walk.pending[role].count]);
        walk.is_whole &= walk.pending[role].count == 0;
        free(walk.pending[role].items);
    }
    if (trail->sources.count > first)
        qsort(trail->sources.items + first, trail->sources.count - first, sizeof(TrailSource),
              by_role_and_line);
    if (trail->tests.count > walk.first_test)
        qsort(trail->tests.items + walk.first_test, trail->tests.count - walk.first_test,
              sizeof(ReelLocation), by_line);
    map_free(&walk.seen);
    return walk.is_whole;
}

bool trail_add_sources(Trail *trail, const TrailBlock *block, TrailCell write) {
    return add_sources(trail, block, write, true);
}

void trail_add_index_sources(Trail *trail, const TrailBlock *block, TrailCell write) {
    add_sources(trail, block, write, false);
}
