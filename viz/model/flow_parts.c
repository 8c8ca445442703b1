// Finds the recorded blocks of earlier launches that wrote what a block reads.
//
// A reel does not hold what the host copied between launches. So a block counts as a writer only if
// the reader saw exactly the values that it wrote, in every cell that they share.
#include "viz/model/flow.h"

#include "tracer/base/map.h"

// How many launches to search back, and the most lanes to unpack on the way.
enum { LAUNCHES_SEARCHED = 32, LANES_SEARCHED = 1 << 19, WORD_BYTES = 4 };

typedef struct {
    Map read;    // address to value, for words that the block read before it wrote them
    Map written; // address to the last value written
} BlockFootprint;

static void note_word(BlockFootprint *footprint, const ReelEvent *event, const ReelLane *lane,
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

static BlockFootprint find_footprint(const BlockRecording *recording) {
    BlockFootprint footprint = {0};
    for (uint32_t position = 0; position < recording->length; position++) {
        const ReelEvent *event = recording_event(recording, position);
        EACH_LANE(lane, event_is_access(event) && event->space == SPACE_GLOBAL ? event->mask : 0) {
            for (uint32_t offset = 0; offset < event->width; offset += WORD_BYTES)
                note_word(&footprint, event, reel_lane(&recording->block, event, lane), offset);
        }
    }
    return footprint;
}

// Whether the block wrote words in `wanted`, all with the wanted values. Marks the words that it
// wrote as resolved. If it did, or if it is the reader, the words that it read become wanted.
static bool is_writer(const BlockRecording *recording, Map *wanted, bool is_reader) {
    static const uint64_t RESOLVED = UINT64_MAX;
    BlockFootprint footprint = find_footprint(recording);
    size_t same = 0, different = 0;
    for (size_t i = 0; i < footprint.written.capacity; i++) {
        const MapEntry *entry = &footprint.written.entries[i];
        uint64_t *value = entry->used ? map_find(wanted, entry->key) : NULL;
        if (value && *value != RESOLVED) {
            same += *value == entry->value;
            different += *value != entry->value;
            *value = RESOLVED;
        }
    }
    bool is_match = is_reader || (same > 0 && different == 0);
    for (size_t i = 0; is_match && i < footprint.read.capacity; i++)
        if (footprint.read.entries[i].used)
            *map_insert(wanted, footprint.read.entries[i].key) = footprint.read.entries[i].value;
    map_free(&footprint.read);
    map_free(&footprint.written);
    return is_match;
}

// Lists the writers, latest first, after the reader in recordings[0]. Returns the list's length.
static uint32_t find_writers(const BlockRecording **recordings) {
    const BlockRecording *reader = recordings[0];
    uint32_t count = 1;
    size_t lanes = reader->block.lanes.count;
    Map wanted = {0};
    if (reader->launch_index > 0 && lanes < LANES_SEARCHED)
        is_writer(reader, &wanted, true);
    for (uint32_t launch = reader->launch_index;
         wanted.count > 0 && launch-- > 0 && reader->launch_index - launch <= LAUNCHES_SEARCHED;) {
        size_t index = reader->reel->launches.items[launch].blocks.count;
        while (index-- > 0 && count < FLOW_PARTS && lanes < LANES_SEARCHED) {
            Error ignored;
            BlockRecording *recording = recording_open(reader->reel, launch, index, &ignored);
            lanes += recording ? recording->block.lanes.count : 0;
            if (recording && lanes < LANES_SEARCHED && is_writer(recording, &wanted, false))
                recordings[count++] = recording;
            else
                recording_free(recording);
        }
    }
    map_free(&wanted);
    return count;
}

void flow_find_parts(DataflowGraph *flow, const BlockRecording *recording) {
    const BlockRecording *recordings[FLOW_PARTS] = {recording};
    flow->part_count = find_writers(recordings);
    for (uint32_t i = 0; i < flow->part_count; i++) {
        const BlockRecording *part = recordings[flow->part_count - 1 - i];
        flow->parts[i] = (DataflowPart){
            part, flow->band_count, alloc_zeroed(part->block.lanes.count + 1, sizeof(uint32_t))};
        flow->band_count += (uint32_t)part->rounds.count;
    }
}
