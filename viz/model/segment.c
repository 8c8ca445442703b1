// Finds where a warp split and rejoined, from the masks of its events.
#include "viz/model/segment.h"

#include <assert.h>

typedef struct {
    uint32_t live, waiting;
    uint32_t second_path;          // lanes that did not follow the lowest lane at their last split
    uint32_t last_mask[WARP_SIZE]; // the lanes that each lane last ran with
    uint32_t step;
} WarpDivergence;

static uint32_t partial(uint32_t lanes, uint32_t mask) {
    return (lanes & mask) == mask ? 0 : lanes & mask;
}

static void set_last_mask(WarpDivergence *warp, uint32_t mask) {
    EACH_LANE(lane, mask) {
        warp->last_mask[lane] = mask;
    }
}

static bool continues(const WarpSegment *segment, const ReelEvent *event, ReelLocation location) {
    if (event->kind != EVENT_INSTRUCTIONS)
        return true;
    return segment->mask == event->mask && location_equal(segment->location, location) &&
           !segment->taken_mask && !segment_has(segment, EVENT_BARRIER) &&
           !segment_has(segment, EVENT_SHUFFLE);
}

static WarpSegment begin(WarpDivergence *warp, const ReelEvent *event, uint32_t position,
                         ReelLocation location) {
    uint32_t mask = event->mask;
    warp->waiting = event->step == warp->step ? warp->waiting & ~mask : 0;
    warp->step = event->step;
    WarpSegment segment = {.first = position, .location = location, .mask = mask};
    segment.live = warp->live;
    segment.waiting = warp->waiting;
    segment.rejoins = (mask & ~warp->last_mask[lanes_first(mask)]) != 0;
    if (warp->live & ~mask)
        segment.path = lanes_have(warp->second_path, lanes_first(mask)) ? 2 : 1;
    set_last_mask(warp, mask);
    return segment;
}

static void split(WarpDivergence *warp, uint32_t mask, uint32_t taken_mask) {
    uint32_t second = lanes_have(taken_mask, lanes_first(mask)) ? mask & ~taken_mask : taken_mask;
    warp->second_path = (warp->second_path & ~mask) | second;
    set_last_mask(warp, taken_mask);
    set_last_mask(warp, mask & ~taken_mask);
}

static void extend(WarpSegment *segment, WarpDivergence *warp, const ReelEvent *event) {
    segment->kinds |= 1U << event->kind;
    if (event_has_lanes(event->kind))
        segment->moved |= event->mask;
    if (event_is_access(event) && partial(event->mask, segment->mask))
        segment->selected = event->mask;
    if (event->kind == EVENT_INSTRUCTIONS)
        segment->instructions += event->detail;
    else if (event->kind == EVENT_SELECT && partial(event->detail, event->mask))
        segment->selected = event->detail & event->mask;
    else if (event->kind == EVENT_BARRIER)
        warp->waiting |= event->mask;
    else if (event->kind == EVENT_EXIT)
        warp->live &= ~event->mask;
    else if (event->kind == EVENT_BRANCH && partial(event->detail, event->mask)) {
        segment->taken_mask = event->detail & event->mask;
        split(warp, event->mask, segment->taken_mask);
    }
}

void segments_find(WarpSegments *segments, const BlockRecording *recording, uint32_t warp_index) {
    assert(warp_index < recording->warps);
    WarpDivergence warp = {.live = recording_launched_lanes(recording, warp_index)};
    set_last_mask(&warp, ALL_LANES);
    segments->count = 0;
    WarpSegment *segment = NULL;
    for (uint32_t position = 0; position < recording->length; position++) {
        const ReelEvent *event = recording_event(recording, position);
        if (event->warp != warp_index)
            continue;
        ReelLocation location = recording_location(recording, event);
        if (!segment || !continues(segment, event, location)) {
            segment = LIST_ADD(*segments);
            *segment = begin(&warp, event, position, location);
        }
        extend(segment, &warp, event);
        segment->last = position;
    }
}
