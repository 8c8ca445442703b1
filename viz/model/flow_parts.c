// Finds the recorded blocks of earlier launches that wrote what a block reads.
//
// A reel does not hold what the host copied between launches. So a block counts as the writer only
// if every cell that it left for the reader holds, when read, the very value that it left.
#include "viz/model/flow.h"

#include "tracer/base/map.h"

// How far back to look, and how many lanes to unpack on the way.
enum { LAUNCHES_SEARCHED = 32, LANES_SEARCHED = 1 << 19, WORD_BYTES = 4 };

typedef struct {
    Map read;    // address to value, for words that the block read before it wrote them
    Map written; // address to the last value written
} Footprint;

static void note_word(Footprint *footprint, const ReelEvent *event, const ReelLane *lane,
                      uint32_t offset) {
    uint32_t size = event->width < WORD_BYTES ? event->width : WORD_BYTES;
    uint64_t address = lane->address + offset;
    if (event->kind != EVENT_STORE && !map_find(&footprint->written, address) &&
        !map_find(&footprint->read, address))
        *map_insert(&footprint->read, address) =
            lane_bits(lane, offset + (event->kind == EVENT_ATOMIC ? 8 : 0), size);
    if (event->kind != EVENT_LOAD)
        *map_insert(&footprint->written, address) = lane_bits(lane, offset, size);
}

static Footprint find_footprint(const Take *take) {
    Footprint footprint = {0};
    for (uint32_t position = 0; position < take->length; position++) {
        const ReelEvent *event = take_event(take, position);
        EACH_LANE(lane, event_is_access(event) && event->space == SPACE_GLOBAL ? event->mask : 0) {
            for (uint32_t offset = 0; offset < event->width; offset += WORD_BYTES)
                note_word(&footprint, event, reel_lane(&take->block, event, lane), offset);
        }
    }
    return footprint;
}

// Whether the block wrote wanted words. Those are wanted no longer; what it read is, if it did.
static bool supplies(const Take *take, Map *wanted, bool is_reader) {
    static const uint64_t SETTLED = UINT64_MAX;
    Footprint footprint = find_footprint(take);
    size_t same = 0, different = 0;
    for (size_t i = 0; i < footprint.written.capacity; i++) {
        const MapEntry *entry = &footprint.written.entries[i];
        uint64_t *value = entry->used ? map_find(wanted, entry->key) : NULL;
        if (value && *value != SETTLED) {
            same += *value == entry->value;
            different += *value != entry->value;
            *value = SETTLED;
        }
    }
    bool supplied = is_reader || (same > 0 && different == 0);
    for (size_t i = 0; supplied && i < footprint.read.capacity; i++)
        if (footprint.read.entries[i].used)
            *map_insert(wanted, footprint.read.entries[i].key) = footprint.read.entries[i].value;
    map_free(&footprint.read);
    map_free(&footprint.written);
    return supplied;
}

// Lists the writers, latest first, after the reader in takes[0]. Gives the length of the list.
static uint32_t find_writers(const Take **takes) {
    const Take *reader = takes[0];
    uint32_t count = 1;
    size_t lanes = reader->block.lanes.count;
    Map wanted = {0};
    if (reader->launch_index > 0 && lanes < LANES_SEARCHED)
        supplies(reader, &wanted, true);
    for (uint32_t launch = reader->launch_index;
         wanted.count > 0 && launch-- > 0 && reader->launch_index - launch <= LAUNCHES_SEARCHED;) {
        size_t place = reader->reel->launches.items[launch].blocks.count;
        while (place-- > 0 && count < FLOW_PARTS && lanes < LANES_SEARCHED) {
            Error ignored;
            Take *take = take_open(reader->reel, launch, place, &ignored);
            lanes += take ? take->block.lanes.count : 0;
            if (take && lanes < LANES_SEARCHED && supplies(take, &wanted, false))
                takes[count++] = take;
            else
                take_free(take);
        }
    }
    map_free(&wanted);
    return count;
}

void flow_find_parts(Flow *flow, const Take *take) {
    const Take *takes[FLOW_PARTS] = {take};
    flow->part_count = find_writers(takes);
    for (uint32_t i = 0; i < flow->part_count; i++) {
        const Take *part = takes[flow->part_count - 1 - i];
        flow->parts[i] = (Part){part, flow->band_count,
                                alloc_zeroed(part->block.lanes.count + 1, sizeof(uint32_t))};
        flow->band_count += (uint32_t)part->rounds.count;
    }
}
