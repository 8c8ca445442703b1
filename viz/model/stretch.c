// Finds where a warp split and rejoined, from the masks of its events.
#include "viz/model/stretch.h"

typedef struct {
    uint32_t live, waiting;
    uint32_t second_path;        // lanes whose latest split left them without its lowest lane
    uint32_t company[WARP_SIZE]; // the lanes that each lane last ran with
    uint32_t step;
} Warp;

static uint32_t partial(uint32_t lanes, uint32_t mask) {
    return (lanes & mask) == mask ? 0 : lanes & mask;
}

static void keep_company(Warp *warp, uint32_t mask) {
    EACH_LANE(lane, mask) {
        warp->company[lane] = mask;
    }
}

static bool continues(const Stretch *stretch, const ReelEvent *event, ReelLocation location) {
    if (event->kind != EVENT_RUN)
        return true;
    return stretch->mask == event->mask && location_equal(stretch->location, location) &&
           !stretch->jumped && !stretch_has(stretch, EVENT_BARRIER) &&
           !stretch_has(stretch, EVENT_SHUFFLE);
}

static Stretch begin(Warp *warp, const ReelEvent *event, uint32_t position, ReelLocation location) {
    uint32_t mask = event->mask;
    warp->waiting = event->step == warp->step ? warp->waiting & ~mask : 0;
    warp->step = event->step;
    Stretch stretch = {.first = position, .location = location, .mask = mask};
    stretch.live = warp->live;
    stretch.waiting = warp->waiting;
    stretch.rejoins = (mask & ~warp->company[lanes_first(mask)]) != 0;
    if (warp->live & ~mask)
        stretch.path = lanes_have(warp->second_path, lanes_first(mask)) ? 2 : 1;
    keep_company(warp, mask);
    return stretch;
}

static void split(Warp *warp, uint32_t mask, uint32_t jumped) {
    uint32_t second = lanes_have(jumped, lanes_first(mask)) ? mask & ~jumped : jumped;
    warp->second_path = (warp->second_path & ~mask) | second;
    keep_company(warp, jumped);
    keep_company(warp, mask & ~jumped);
}

static void extend(Stretch *stretch, Warp *warp, const ReelEvent *event) {
    stretch->kinds |= 1U << event->kind;
    if (event_has_lanes(event->kind))
        stretch->moved |= event->mask;
    if (event_is_access(event) && partial(event->mask, stretch->mask))
        stretch->selected = event->mask;
    if (event->kind == EVENT_RUN)
        stretch->instructions += event->detail;
    else if (event->kind == EVENT_SELECT && partial(event->detail, event->mask))
        stretch->selected = event->detail & event->mask;
    else if (event->kind == EVENT_BARRIER)
        warp->waiting |= event->mask;
    else if (event->kind == EVENT_EXIT)
        warp->live &= ~event->mask;
    else if (event->kind == EVENT_BRANCH && partial(event->detail, event->mask)) {
        stretch->jumped = event->detail & event->mask;
        split(warp, event->mask, stretch->jumped);
    }
}

void stretches_find(Stretches *stretches, const Take *take, uint32_t warp_index) {
    Warp warp = {.live = take_launched_lanes(take, warp_index)};
    keep_company(&warp, ALL_LANES);
    stretches->count = 0;
    Stretch *stretch = NULL;
    for (uint32_t position = 0; position < take->length; position++) {
        const ReelEvent *event = take_event(take, position);
        if (event->warp != warp_index)
            continue;
        ReelLocation location = take_location(take, event);
        if (!stretch || !continues(stretch, event, location)) {
            stretch = LIST_ADD(*stretches);
            *stretch = begin(&warp, event, position, location);
        }
        extend(stretch, &warp, event);
        stretch->last = position;
    }
}
